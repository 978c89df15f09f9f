# Tests that need the CUDA Toolkit to be built.
find_package(CUDAToolkit REQUIRED QUIET)
target_sources(gpu_test PRIVATE registered_memory_test.cpp)
# The toolkit's headers and the host layer's cannot be read together.
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE toolkit_headers)
set_source_files_properties(registered_memory_test.cpp TARGET_DIRECTORY gpu_test
                            PROPERTIES COMPILE_OPTIONS "${toolkit_headers}" SKIP_UNITY_BUILD_INCLUSION ON)

if(WAVEBENCH_CUFFT_HEADER)
  file(STRINGS "${WAVEBENCH_CUFFT_HEADER}" version REGEX "^#define CUFFT_VER_MAJOR")
  string(REGEX MATCH "[0-9]+" version "${version}")
  add_library(mock_cufft SHARED mock_cufft.cpp)
  target_include_directories(mock_cufft SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(mock_cufft PROPERTIES OUTPUT_NAME cufft SOVERSION ${version})
  wavebench_test(cufft_status SOURCES cufft_status_test.cpp LIBRARIES wavebench::gpu)
  target_compile_definitions(cufft_status_test PRIVATE "MOCK_CUFFT=\"$<TARGET_FILE:mock_cufft>\"")
  add_dependencies(cufft_status_test mock_cufft)
endif()
