# How a folder declares its library and its tests.

# wavebench_library(NAME SOURCES file... [PUBLIC target...] [PRIVATE target...])
# Defines the static library wavebench_NAME, also known as wavebench::NAME.
function(wavebench_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(wavebench_${name} STATIC ${ARG_SOURCES})
  add_library(wavebench::${name} ALIAS wavebench_${name})
  set_target_properties(wavebench_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_features(wavebench_${name} PUBLIC cxx_std_20)
  target_include_directories(wavebench_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_link_libraries(wavebench_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# wavebench_test_program(NAME SOURCES file... LIBRARIES target...)
# Builds tests/bin/NAME_test without registering it, for tests that need a launcher or a main of their own.
function(wavebench_test_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  target_link_libraries(${name}_test PRIVATE ${ARG_LIBRARIES} GTest::gmock)
  # Optimising GoogleTest's macros takes far longer than running them.
  target_compile_options(${name}_test PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")
endfunction()

# wavebench_test(NAME SOURCES file... LIBRARIES target...)
# Registers each test in the sources with CTest as NAME.Suite.Test. They run in the source root.
function(wavebench_test name)
  wavebench_test_program(${name} ${ARGN})
  target_link_libraries(${name}_test PRIVATE GTest::gtest_main)
  gtest_discover_tests(
    ${name}_test
    TEST_PREFIX "${name}."
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60
    # glibc counts the freed blocks in a thread's cache as in use, which tests of memory would take for a leak.
    PROPERTIES TIMEOUT 600 LABELS ${name} ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)
endfunction()

# wavebench_programs_in(FOLDER)
# Makes the target `programs` build every executable and shared library defined so far in that folder and below it.
function(wavebench_programs_in folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY)$")
      add_dependencies(programs ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    wavebench_programs_in("${child}")
  endforeach()
endfunction()
