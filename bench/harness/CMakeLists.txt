set(benchmark_VERSION none)
if(NOT WAVEBENCH_PYTHON_PACKAGE)
  find_package(benchmark 1.7 REQUIRED)
endif()
find_package(hwy REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# Everything but the commit is known now; the commit is filled in at each build.
string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
set(compile_flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${configuration}}")
set(build_type "${CMAKE_BUILD_TYPE}")
if(WAVEBENCH_SANITIZE)
  list(JOIN sanitizers " " sanitizer_flags)
  string(APPEND compile_flags " ${sanitizer_flags} -O1")
  string(APPEND build_type "+sanitizers")
endif()
set(COMMIT "@COMMIT@")
set(build_info "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp")
configure_file(build_info.cpp.in "${build_info}.in" @ONLY)
set(write_build_info "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DTEMPLATE=${build_info}.in"
                     "-DOUTPUT=${build_info}" -P "${PROJECT_SOURCE_DIR}/cmake/BuildInfo.cmake")
execute_process(COMMAND ${write_build_info})
add_custom_target(wavebench_commit COMMAND ${write_build_info} BYPRODUCTS "${build_info}" COMMENT "Checking the commit" VERBATIM)

# Timing and checking, without a command line.
wavebench_library(
  timing
  SOURCES case_launch.cpp checked_calls.cpp context.cpp limit_kernels.cpp limit_measurements.cpp memory.cpp rounds.cpp
          seed.cpp "${build_info}"
  PUBLIC wavebench::results
  PRIVATE hwy::hwy OpenMP::OpenMP_CXX)
add_dependencies(wavebench_timing wavebench_commit)
# It changes with each commit, and is different in the Python package.
set_source_files_properties("${build_info}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(WAVEBENCH_PYTHON_PACKAGE)
  return()
endif()

# What every benchmark binary is made of.
wavebench_library(
  harness
  SOURCES benchmark_flags.cpp case_runner.cpp profile_run.cpp program.cpp turns.cpp
  PUBLIC wavebench::flags wavebench::timing
  PRIVATE benchmark::benchmark)
