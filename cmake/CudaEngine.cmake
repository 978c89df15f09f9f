# Builds a user's CUDA files into an engine. It is installed, and docs/adding-an-engine.md is its manual.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake")

option(WAVEBENCH_CUDA "Build for CUDA devices if a toolkit is found" ON)

# Says which wavebench the engines are for: its library, its headers, and whether it can open a GPU.
function(wavebench_cuda_engines_use library include_dir has_cuda)
  set_property(GLOBAL PROPERTY WAVEBENCH_ENGINE_LIBRARY ${library})
  set_property(GLOBAL PROPERTY WAVEBENCH_ENGINE_INCLUDE_DIR "${include_dir}")
  set_property(GLOBAL PROPERTY WAVEBENCH_ENGINE_HAS_CUDA ${has_cuda})
endfunction()

# wavebench_add_cuda_engine(NAME FILE... [GPU_ONLY] [NVCC_OPTIONS OPTION...])
# Defines the library NAME, which holds the files as nvcc builds them, if there is a toolkit, and as built for the
# host layer, unless GPU_ONLY. Both builds get NAME's include directories and compile definitions.
function(wavebench_add_cuda_engine name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG GPU_ONLY "" NVCC_OPTIONS)
  if(NOT ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "wavebench_add_cuda_engine(${name}) needs at least one source file")
  endif()
  get_property(library GLOBAL PROPERTY WAVEBENCH_ENGINE_LIBRARY)
  get_property(include_dir GLOBAL PROPERTY WAVEBENCH_ENGINE_INCLUDE_DIR)
  get_property(has_cuda GLOBAL PROPERTY WAVEBENCH_ENGINE_HAS_CUDA)
  set(nvcc "")
  if(NOT has_cuda)
    message(STATUS "This wavebench was built without CUDA, so ${name} can run only on the host layer")
  elseif(WAVEBENCH_CUDA)
    wavebench_find_nvcc(nvcc)
  endif()
  if(ARG_GPU_ONLY AND NOT nvcc)
    message(FATAL_ERROR "${name} is GPU_ONLY, so it needs the CUDA Toolkit, and a wavebench that was built with it")
  endif()

  add_library(${name} STATIC)
  target_link_libraries(${name} PUBLIC ${library})
  target_include_directories(${name} PRIVATE "${include_dir}")
  set(includes "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.objects")
  file(MAKE_DIRECTORY "${folder}")

  set(objects "")
  if(NOT ARG_GPU_ONLY)
    _wavebench_build_for_host(${ARG_UNPARSED_ARGUMENTS})
  endif()
  if(nvcc)
    _wavebench_build_with_nvcc(${ARG_UNPARSED_ARGUMENTS})
  endif()
  # Programs get the objects themselves: from an archive, the linker would drop what only registers an engine.
  file(CONFIGURE OUTPUT "${folder}/language.cpp" CONTENT "// Tells CMake to link as C++, where there is no other source.\n")
  target_sources(${name} PUBLIC ${objects} "${folder}/language.cpp")
endfunction()

# These two work on the variables of the function above, and add to its `objects`.
function(_wavebench_build_for_host)
  # Files of a few lines stand for the sources, whose own properties then stay as their project set them.
  set(stand_ins "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(GET file FILENAME stem)
    list(LENGTH stand_ins number)
    file(CONFIGURE OUTPUT "${folder}/${number}-${stem}.cpp" CONTENT "#include \"@file@\"\n" @ONLY)
    list(APPEND stand_ins "${folder}/${number}-${stem}.cpp")
  endforeach()

  set(host ${name}_host_layer)
  add_library(${host} OBJECT ${stand_ins})
  get_target_property(launcher ${host} CXX_COMPILER_LAUNCHER)
  if(NOT launcher)
    set(launcher "")
  endif()
  list(PREPEND launcher sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile-for-host")
  set_target_properties(${host} PROPERTIES CXX_COMPILER_LAUNCHER "${launcher}" POSITION_INDEPENDENT_CODE ON
                                           UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF)
  target_compile_features(${host} PRIVATE cxx_std_20)
  target_include_directories(${host} PRIVATE "${include_dir}/wavebench/gpu/host/cuda" "${includes}")
  target_compile_definitions(${host} PRIVATE WAVEBENCH_HOST_LAYER "${definitions}")
  # The sanitizers' instrumentation reports each access: see gpu/host/access_hooks.cpp. Beyond -O1, and by moving
  # loads out of loops, GCC would make accesses that the source does not. The counters of --coverage must not race.
  target_compile_options(
    ${host}
    PRIVATE "SHELL:-include \"${include_dir}/wavebench/gpu/host/cuda/cuda_runtime.h\""
            -O1 -g1 -gno-split-dwarf -fno-lto -fdata-sections -fno-strict-aliasing -fno-plt -Wno-unknown-pragmas
            -fprofile-update=atomic "$<$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,12>:-ftrivial-auto-var-init=pattern>"
            -fno-sanitize=all -fsanitize=thread,alignment -fsanitize-recover=alignment
            -U_FORTIFY_SOURCE -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset
            "$<$<CXX_COMPILER_ID:GNU>:--param=tsan-instrument-func-entry-exit=0;-fno-tree-loop-im;-fno-gnu-unique>"
            "$<$<CXX_COMPILER_ID:GNU>:-fno-extern-tls-init;-fno-ipa-icf;-Wno-tsan>"
            "$<$<CXX_COMPILER_ID:Clang>:SHELL:-mllvm -tsan-instrument-read-before-write>"
            "$<$<CXX_COMPILER_ID:Clang>:-fno-sanitize-thread-func-entry-exit;-Wno-undefined-internal;-Wno-pass-failed>")

  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/link-host-module")
  add_custom_command(
    OUTPUT "${folder}/host_layer.o"
    COMMAND sh "${script}" "${folder}/host_layer.o" $<TARGET_OBJECTS:${host}>
    DEPENDS ${host} $<TARGET_OBJECTS:${host}> "${script}"
    COMMENT "Linking ${name} for the host layer"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(objects ${objects} "${folder}/host_layer.o" PARENT_SCOPE)
endfunction()

function(_wavebench_build_with_nvcc)
  find_package(CUDAToolkit REQUIRED QUIET)
  target_link_libraries(${name} PRIVATE CUDA::cudart_static)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(GET file FILENAME stem)
    list(LENGTH objects number)
    set(object "${folder}/${number}-${stem}.cuda.o")
    add_custom_command(
      OUTPUT "${object}"
      COMMAND ${CMAKE_CUDA_COMPILER_LAUNCHER} ${nvcc} -O3 -lineinfo -Xcompiler=-fPIC "-I$<JOIN:${includes},;-I>"
              "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>" ${ARG_NVCC_OPTIONS}
              -MD -MF "${object}.d" -x cu -c "${file}" -o "${object}"
      DEPENDS "${file}"
      DEPFILE "${object}.d"
      COMMENT "Building ${stem} with nvcc"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  set(objects ${objects} PARENT_SCOPE)
endfunction()
