cmake_minimum_required(VERSION 3.22)
project(
  wavebench
  VERSION 0.2.0
  DESCRIPTION "Benchmark and validation suite for multi-scale wavelet convolution"
  LANGUAGES C CXX)

option(WAVEBENCH_CUDA "Build for CUDA devices if a toolkit is found" ON)
option(WAVEBENCH_CUFFTDX "Build the peer gpu-cufftdx, on NVIDIA's proprietary cuFFTDx" OFF)
set(WAVEBENCH_INTEL_PEERS "" CACHE PATH "Build peers on the proprietary IPP and oneMKL that lie under this prefix")
option(WAVEBENCH_MPI "Build with MPI if a library is found" ON)
option(WAVEBENCH_TESTS "Build the tests" ON)
option(WAVEBENCH_WERROR "Treat warnings as errors" OFF)
option(WAVEBENCH_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WAVEBENCH_PYTHON_PACKAGE "Build only the Python package's module, as pip does" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(BuildSettings)
include(Targets)
include(CudaEngine)

# Nothing in these is timed, and -O3 would take far longer than it saves. Not -O0: the linker may give the timed
# code these libraries' copies of inline functions.
function(untimed_libraries)
  foreach(name IN LISTS ARGN)
    target_compile_options(wavebench_${name} PRIVATE "$<$<CONFIG:Release,RelWithDebInfo>:-O1>")
  endforeach()
endfunction()

add_subdirectory(core)
add_subdirectory(system)
add_subdirectory(fft)
add_subdirectory(reference)
add_subdirectory(cpu)
add_subdirectory(gpu)
wavebench_cuda_engines_use(wavebench::gpu "${PROJECT_BINARY_DIR}/include" ${WAVEBENCH_HAS_CUDA})
add_subdirectory(engines)
add_subdirectory(validate)
add_subdirectory(results)
add_subdirectory(bench)

# Otherwise a change anywhere in a program shifts the timed loops across cache lines, and their times by several
# percent, which a gate would rightly report.
if(NOT WAVEBENCH_SANITIZE)
  foreach(timed IN ITEMS core fft reference cpu)
    target_compile_options(wavebench_${timed} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-falign-functions=64>")
  endforeach()
  untimed_libraries(system)
endif()

if(WAVEBENCH_PYTHON_PACKAGE)
  add_subdirectory(python)
  return()
endif()

add_subdirectory(io)
add_subdirectory(mpi)
add_subdirectory(transform)
add_subdirectory(compare)
add_subdirectory(report)
add_subdirectory(flags)
add_subdirectory(launch)
add_subdirectory(bench/mpi)
add_subdirectory(cli)
add_subdirectory(peers)
add_subdirectory(package)
add_subdirectory(examples)

if(NOT WAVEBENCH_SANITIZE)
  untimed_libraries(compare report flags launch cli mpi_sweep)
else()
  # With sanitizers, -O1 takes twice as long to compile as -Og. Only the loops over samples repay that.
  foreach(numerical IN ITEMS core fft reference cpu gpu validate)
    target_compile_options(wavebench_${numerical} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O1>")
  endforeach()
endif()

# What scripts/bench builds: the command, the benchmark binaries and all else that is installed, without the tests.
add_custom_target(programs)
wavebench_programs_in("${PROJECT_SOURCE_DIR}")

if(WAVEBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
