wavebench_library(
  gpu_cases
  SOURCES case_observers.cpp convolution_measurements.cpp device_timer.cpp gpu_cases.cpp gpu_context.cpp
          kernel_findings.cpp limit_measurements.cpp mask_measurements.cpp nvml_clocks.cpp stream_hold.cpp tuning.cpp
  PUBLIC wavebench::conv_cases wavebench::engines wavebench::gpu
  PRIVATE ${CMAKE_DL_LIBS})

if(WAVEBENCH_PYTHON_PACKAGE)
  return()
endif()

wavebench_library(
  bench_gpu_main
  SOURCES gpu_main.cpp
  PUBLIC wavebench::engines wavebench::gpu
  PRIVATE wavebench::gpu_cases wavebench::chosen_shapes)

add_executable(bench_gpu gpu_main.cpp)
target_link_libraries(bench_gpu PRIVATE wavebench::gpu_cases wavebench::chosen_shapes)
