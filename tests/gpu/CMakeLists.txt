# The faulty kernels are for the host layer alone: on a GPU, what they do is undefined.
set_source_files_properties(faulty_kernels.cu PROPERTIES LANGUAGE CXX)
wavebench_test(
  gpu
  SOURCES bank_generator_test.cpp bench_test.cpp faulty_kernels.cu filter_test.cpp host_layer_test.cpp
          kernel_resources_test.cpp pipeline_test.cpp
  LIBRARIES wavebench::gpu_cases wavebench::validate)
wavebench_test(pipeline_order SOURCES pipeline_order_test.cpp LIBRARIES wavebench::gpu)
if(WAVEBENCH_HAS_CUDA)
  add_subdirectory(cuda)
endif()

wavebench_python_test(gpu programs_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>"
                      "BENCH_GPU=$<TARGET_FILE:bench_gpu>" "HAS_CUDA=${WAVEBENCH_HAS_CUDA}")
