target_sources(gpu_test PRIVATE device_timer_test.cpp kernel_findings_test.cpp)

# Stand-ins for NVML: that of a recent driver, and that of one with only the older name for the reasons.
add_library(mock_nvml MODULE mock_nvml.cpp)
target_compile_definitions(mock_nvml PRIVATE GET_REASONS=nvmlDeviceGetCurrentClocksEventReasons)
add_library(mock_old_nvml MODULE mock_nvml.cpp)
target_compile_definitions(mock_old_nvml PRIVATE GET_REASONS=nvmlDeviceGetCurrentClocksThrottleReasons)

wavebench_test(gpu_clocks SOURCES clocks_test.cpp LIBRARIES wavebench::gpu_cases ${CMAKE_DL_LIBS})
target_compile_definitions(gpu_clocks_test PRIVATE "MOCK_NVML=\"$<TARGET_FILE:mock_nvml>\""
                                                   "MOCK_OLD_NVML=\"$<TARGET_FILE:mock_old_nvml>\"")
add_dependencies(gpu_clocks_test mock_nvml mock_old_nvml)

set(range_printer "")
if(WAVEBENCH_HAS_CUDA AND WAVEBENCH_NVTX_HEADER AND WAVEBENCH_PROFILER_HEADER)
  find_package(CUDAToolkit REQUIRED QUIET)
  add_library(range_printer SHARED ../cuda/range_printer.cpp)
  target_include_directories(range_printer SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set(range_printer "$<TARGET_FILE:range_printer>")
endif()
wavebench_python_test(gpu profile_test.py ENVIRONMENT "BENCH_GPU=$<TARGET_FILE:bench_gpu>"
                      "RANGE_PRINTER=${range_printer}")
