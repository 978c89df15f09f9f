# Nothing here is installed.
wavebench_library(block_convolution SOURCES block_convolution.cpp PUBLIC wavebench::gpu)
set_target_properties(wavebench_block_convolution PROPERTIES EXCLUDE_FROM_ALL ON)

if(WAVEBENCH_INTEL_PEERS)
  add_subdirectory(intel)
endif()

if(NOT WAVEBENCH_CUFFTDX)
  return()
endif()

if(NOT WAVEBENCH_HAS_CUDA)
  message(FATAL_ERROR "WAVEBENCH_CUFFTDX needs the CUDA Toolkit")
elseif(NOT WAVEBENCH_CUDA_ARCHITECTURES MATCHES "^[0-9]+$")
  message(FATAL_ERROR "cuFFTDx is built for one kind of GPU: set WAVEBENCH_CUDA_ARCHITECTURES to one number, such as 90")
endif()
find_path(WAVEBENCH_CUFFTDX_HEADERS cufftdx.hpp HINTS "${mathdx_ROOT}/include")
if(NOT WAVEBENCH_CUFFTDX_HEADERS)
  message(FATAL_ERROR "cufftdx.hpp was not found: `pip install nvidia-mathdx`, and set mathdx_ROOT to its nvidia/mathdx")
endif()

find_package(CUDAToolkit REQUIRED QUIET)
set(host_compiler "${CMAKE_CXX_COMPILER}")
if(CMAKE_CUDA_HOST_COMPILER)
  set(host_compiler "${CMAKE_CUDA_HOST_COMPILER}")
endif()
set(architecture ${WAVEBENCH_CUDA_ARCHITECTURES})
set(object "${CMAKE_CURRENT_BINARY_DIR}/cufftdx.cuda.o")
add_custom_command(
  OUTPUT "${object}"
  COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${host_compiler}" -std=c++20 -O3 -Xcompiler=-fPIC -Xptxas=--warn-on-spills
          -gencode=arch=compute_${architecture},code=sm_${architecture} -DWAVEBENCH_CUFFTDX_ARCHITECTURE=${architecture}
          -DCUFFTDX_DISABLE_CUTLASS_DEPENDENCY "-I${PROJECT_SOURCE_DIR}" -isystem "${WAVEBENCH_CUFFTDX_HEADERS}"
          -MD -MF "${object}.d" -c "${CMAKE_CURRENT_SOURCE_DIR}/cufftdx.cu" -o "${object}"
  DEPENDS cufftdx.cu
  DEPFILE "${object}.d"
  COMMENT "Building CUDA object cufftdx.cu"
  VERBATIM)
add_custom_target(cufftdx_object DEPENDS "${object}")

# wavebench and bench_gpu, with one more engine.
add_executable(wavebench_cufftdx "${PROJECT_SOURCE_DIR}/cli/main.cpp" "${object}")
target_link_libraries(wavebench_cufftdx PRIVATE wavebench::cli wavebench_signals wavebench_without_mpi)
add_executable(bench_cufftdx "${object}")
target_link_libraries(bench_cufftdx PRIVATE wavebench::bench_gpu_main)
foreach(program IN ITEMS wavebench_cufftdx bench_cufftdx)
  target_link_libraries(${program} PRIVATE wavebench::block_convolution)
  set_target_properties(${program} PROPERTIES LINKER_LANGUAGE CXX)
  add_dependencies(${program} cufftdx_object)
endforeach()
