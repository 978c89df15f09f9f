# Finds nvcc, for wavebench's own kernels and, once installed, for its users'. They are compiled by custom commands and
# not through CMake's CUDA language, since CMake before 3.26 has no C++20 for nvcc.
include_guard(GLOBAL)

set(WAVEBENCH_CUDA_ARCHITECTURES "75;80;86;89;90;100;120" CACHE STRING
    "Compute capabilities to build for, of those that the toolkit supports. The newest gets PTX too")

# wavebench_find_nvcc(VARIABLE)
# Sets the variable to the command that compiles for those architectures, or to nothing.
function(wavebench_find_nvcc variable)
  set(${variable} "" PARENT_SCOPE)
  find_package(CUDAToolkit 12.0 QUIET) # The first whose nvcc has C++20.
  if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT TARGET CUDA::cudart_static)
    message(STATUS "No CUDA Toolkit 12.0 or later: GPU engines will run only on the host layer")
    return()
  endif()

  execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" --list-gpu-code OUTPUT_VARIABLE supported)
  set(architectures "")
  foreach(architecture IN LISTS WAVEBENCH_CUDA_ARCHITECTURES)
    if(supported MATCHES "sm_${architecture}\n")
      list(APPEND architectures ${architecture})
    else()
      message(STATUS "CUDA ${CUDAToolkit_VERSION} cannot build for sm_${architecture}")
    endif()
  endforeach()
  if(NOT architectures)
    message(FATAL_ERROR "WAVEBENCH_CUDA_ARCHITECTURES names nothing that nvcc supports: give numbers, such as \"80;90\"")
  endif()
  list(SORT architectures COMPARE NATURAL)

  set(host_compiler "${CMAKE_CXX_COMPILER}")
  if(CMAKE_CUDA_HOST_COMPILER)
    set(host_compiler "${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${host_compiler}" -std=c++20)
  execute_process(COMMAND ${nvcc} -E -x cu /dev/null RESULT_VARIABLE refused ERROR_VARIABLE reason OUTPUT_QUIET)
  if(refused)
    message(WARNING "nvcc cannot use ${host_compiler}, so GPU engines will run only on the host layer. "
                    "Set CMAKE_CUDA_HOST_COMPILER to one that it supports.\n${reason}")
    return()
  endif()

  # An architecture shares the PTX of the oldest in its family, which saves running the front end again.
  # Machine code runs only within its family, and PTX on any later GPU. So a family's PTX is kept if it is the
  # newest, or if GPUs could lie between it and the next: sm_110 runs compute_100, and cannot run compute_120.
  set(family "")
  foreach(architecture IN LISTS architectures)
    math(EXPR major "${architecture} / 10")
    if(NOT major STREQUAL family)
      if(family)
        math(EXPR successor "(${family} + 1) * 10")
        if(architecture GREATER successor)
          list(APPEND nvcc "-gencode=arch=compute_${virtual},code=compute_${virtual}")
        endif()
      endif()
      set(family ${major})
      set(virtual ${architecture})
    endif()
    list(APPEND nvcc "-gencode=arch=compute_${virtual},code=sm_${architecture}")
  endforeach()
  list(APPEND nvcc "-gencode=arch=compute_${virtual},code=compute_${virtual}")

  message(STATUS "CUDA ${CUDAToolkit_VERSION}: building for ${architectures}")
  set(${variable} "${nvcc}" PARENT_SCOPE)
endfunction()
