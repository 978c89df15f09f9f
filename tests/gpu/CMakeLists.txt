# The faulty kernels are for the host layer alone: on a GPU, what they do is undefined.
set_source_files_properties(faulty_kernels.cu PROPERTIES LANGUAGE CXX)
wavebench_test(
  gpu
  SOURCES bank_generator_test.cpp bench_test.cpp faulty_kernels.cu filter_bank_test.cpp filter_test.cpp
          host_layer_test.cpp fused_fft_test.cpp kernel_resources_test.cpp pipeline_test.cpp settings_test.cpp
  LIBRARIES wavebench::gpu_cases wavebench::chosen_shapes wavebench::validate)
wavebench_test(pipeline_order SOURCES pipeline_order_test.cpp LIBRARIES wavebench::gpu)
add_subdirectory(timing)
if(WAVEBENCH_HAS_CUDA)
  add_subdirectory(cuda)
endif()

wavebench_python_test(gpu programs_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>"
                      "BENCH_GPU=$<TARGET_FILE:bench_gpu>" "HAS_CUDA=${WAVEBENCH_HAS_CUDA}")

# Built the way an outside project builds its own: engines, and one of our main()s.
add_library(own_engines OBJECT own_engines.cpp)
target_link_libraries(own_engines PUBLIC wavebench::engines wavebench::gpu)
target_compile_options(own_engines PRIVATE -O0)
add_executable(own_bench_gpu)
target_link_libraries(own_bench_gpu PRIVATE own_engines wavebench::bench_gpu_main)
add_executable(own_bench_cpu)
target_link_libraries(own_bench_cpu PRIVATE own_engines wavebench::bench_main)
add_executable(own_wavebench "${PROJECT_SOURCE_DIR}/cli/main.cpp")
target_link_libraries(own_wavebench PRIVATE own_engines wavebench::cli)
set_target_properties(own_bench_gpu own_bench_cpu own_wavebench PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                      "${PROJECT_BINARY_DIR}/tests/bin")
wavebench_python_test(
  gpu own_engines_test.py
  ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>" "BENCH_GPU=$<TARGET_FILE:bench_gpu>" "HAS_CUDA=${WAVEBENCH_HAS_CUDA}"
              "OWN_WAVEBENCH=$<TARGET_FILE:own_wavebench>" "OWN_BENCH_GPU=$<TARGET_FILE:own_bench_gpu>"
              "OWN_BENCH_CPU=$<TARGET_FILE:own_bench_cpu>")

# Plain CUDA, built as a user's is.
wavebench_add_cuda_engine(cuda_styles styles/probes.cu styles/styles.cu)
wavebench_test(
  cuda_styles
  SOURCES cuda_styles_test.cpp plain_cuda_test.cpp
  LIBRARIES cuda_styles wavebench::engines wavebench::validate)
