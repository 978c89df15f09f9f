# Finds the CUDA Toolkit, and sets WAVEBENCH_HAS_CUDA. Kernels are compiled by a custom command and not through
# CMake's CUDA language, since the build needs what ptxas says of them, and CMake before 3.26 has no C++20 for nvcc.

set(WAVEBENCH_CUDA_ARCHITECTURES "75;80;86;89;90;100;120" CACHE STRING
    "Compute capabilities to build for, of those that the toolkit supports. The newest gets PTX too")

function(wavebench_find_cuda)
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
  set(WAVEBENCH_NVCC "${nvcc}" PARENT_SCOPE)
  set(WAVEBENCH_CUDA_LIBRARY_DIR "${CUDAToolkit_LIBRARY_DIR}" PARENT_SCOPE)
  set(WAVEBENCH_CUDA_INCLUDE_DIRS "${CUDAToolkit_INCLUDE_DIRS}" PARENT_SCOPE)
  set(WAVEBENCH_HAS_CUDA ON CACHE INTERNAL "")
endfunction()

set(WAVEBENCH_HAS_CUDA OFF CACHE INTERNAL "")
if(WAVEBENCH_CUDA)
  wavebench_find_cuda()
endif()

# wavebench_cuda_kernels(TARGET FILE...)
# Adds nvcc's build of the files to the target, and ptxas_records.inc, which lists their kernels' resources.
function(wavebench_cuda_kernels target)
  set(flags -O3 -Xcompiler=-fPIC -Xptxas=-v "-I${PROJECT_SOURCE_DIR}")
  if(WAVEBENCH_WERROR)
    list(APPEND flags --Werror=all-warnings)
  endif()
  set(launcher ${CMAKE_CUDA_COMPILER_LAUNCHER})
  if(NOT launcher AND CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache$")
    set(launcher ${CMAKE_CXX_COMPILER_LAUNCHER})
  endif()
  set(script "${PROJECT_SOURCE_DIR}/cmake/RunNvcc.cmake")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/nvcc")
  set(includes "")
  foreach(file IN LISTS ARGN)
    get_filename_component(stem "${file}" NAME_WE)
    set(object "${folder}/${stem}.cuda.o")
    set(command ${launcher} ${WAVEBENCH_NVCC} ${flags} -MD -MF "${object}.d" -c "${CMAKE_CURRENT_SOURCE_DIR}/${file}"
                -o "${object}")
    add_custom_command(
      OUTPUT "${object}" "${folder}/${stem}.inc"
      COMMAND "${CMAKE_COMMAND}" "-DCOMMAND=${command}" "-DRECORDS=${folder}/${stem}.inc" -P "${script}"
      DEPENDS "${file}" "${script}"
      DEPFILE "${object}.d"
      COMMENT "Building CUDA object ${file}"
      VERBATIM)
    target_sources(${target} PRIVATE "${object}" "${folder}/${stem}.inc")
    string(APPEND includes "#include \"${stem}.inc\"\n")
    # Until it is built, so that linters can read the file that includes it.
    if(NOT EXISTS "${folder}/${stem}.inc")
      file(WRITE "${folder}/${stem}.inc" "")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/ptxas_records.inc" CONTENT "${includes}")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
