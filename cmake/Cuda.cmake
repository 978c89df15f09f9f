# The built-in kernels' build with nvcc, which keeps what ptxas says of them. Sets WAVEBENCH_HAS_CUDA.
include(Nvcc)

set(WAVEBENCH_HAS_CUDA OFF CACHE INTERNAL "")
if(WAVEBENCH_CUDA)
  wavebench_find_nvcc(WAVEBENCH_NVCC)
endif()
if(WAVEBENCH_NVCC)
  find_package(CUDAToolkit REQUIRED QUIET)
  set(WAVEBENCH_CUDA_LIBRARY_DIR "${CUDAToolkit_LIBRARY_DIR}")
  set(WAVEBENCH_CUDA_INCLUDE_DIRS "${CUDAToolkit_INCLUDE_DIRS}")
  set(WAVEBENCH_HAS_CUDA ON CACHE INTERNAL "")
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
