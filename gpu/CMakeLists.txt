find_package(Boost 1.71 CONFIG REQUIRED COMPONENTS context)
find_package(OpenMP REQUIRED COMPONENTS CXX)
include(Cuda)

set(kernels kernels/fused_fft.cu kernels/masks.cu kernels/naive.cu kernels/overlap_save.cu kernels/peak.cu
            kernels/tiered.cu kernels/hold.cu kernels/batch.cu)

wavebench_library(
  gpu
  SOURCES bank_generator.cpp built_in_filters.cpp cufft_filter.cpp device_bank.cpp device_filter.cpp
          device_engine.cpp device_filter_bank.cpp device_registry.cpp fft_planner.cpp fused_fft_filter.cpp
          gpu_engines.cpp naive_filter.cpp pipeline.cpp runtime.cpp symbol_name.cpp tiered_filter.cpp
          host/access_checker.cpp host/access_hooks.cpp host/fftw_batch.cpp host/fiber.cpp host/grid_runner.cpp
          host/host_device.cpp host/host_memory.cpp host/host_runtime.cpp host/module_map.cpp host/runtime_calls.cpp
          ${kernels}
  PUBLIC wavebench::core
  PRIVATE wavebench::fft Boost::context OpenMP::OpenMP_CXX)

# The host layer's build of the kernels. As on a GPU, they view one array through several types.
set(host_kernel_options -fno-strict-aliasing)
if(WAVEBENCH_SANITIZE)
  # Scope checks would keep every unrolled array of a kernel out of registers.
  list(APPEND host_kernel_options -O2 -fno-sanitize-address-use-after-scope)
endif()
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "${host_kernel_options}"
                                                  SKIP_UNITY_BUILD_INCLUSION ON)

if(WAVEBENCH_HAS_CUDA)
  wavebench_cuda_kernels(wavebench_gpu ${kernels})
  # The static runtime opens the driver only when it is called, so programs start on machines without one.
  target_link_libraries(wavebench_gpu PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  target_sources(wavebench_gpu PRIVATE cuda/cuda_device.cpp cuda/cuda_stream.cpp cuda/pinned_memory.cpp)
  find_file(WAVEBENCH_CUFFT_HEADER cufft.h PATHS ${WAVEBENCH_CUDA_INCLUDE_DIRS} NO_DEFAULT_PATH)
  if(WAVEBENCH_CUFFT_HEADER)
    target_sources(wavebench_gpu PRIVATE cuda/cufft_plan.cpp)
    set_source_files_properties(cuda/cufft_plan.cpp PROPERTIES COMPILE_DEFINITIONS
                                "WAVEBENCH_CUDA_LIBRARY_DIR=\"${WAVEBENCH_CUDA_LIBRARY_DIR}\"")
  else()
    target_sources(wavebench_gpu PRIVATE cuda/no_cufft.cpp)
  endif()
else()
  target_sources(wavebench_gpu PRIVATE cuda/no_cuda.cpp)
endif()

# Some packagings of the toolkit make these two headers optional.
find_file(WAVEBENCH_NVTX_HEADER nvtx3/nvToolsExt.h PATHS ${WAVEBENCH_CUDA_INCLUDE_DIRS} NO_DEFAULT_PATH)
find_file(WAVEBENCH_PROFILER_HEADER cuda_profiler_api.h PATHS ${WAVEBENCH_CUDA_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(WAVEBENCH_HAS_CUDA AND WAVEBENCH_NVTX_HEADER AND WAVEBENCH_PROFILER_HEADER)
  target_sources(wavebench_gpu PRIVATE cuda/profiler.cpp)
else()
  target_sources(wavebench_gpu PRIVATE cuda/no_profiler.cpp)
endif()
