# Runs the real binary. Any folder's tests may link it.
add_library(test_process STATIC process.cpp)
target_link_libraries(test_process PUBLIC wavebench::core GTest::gtest)
target_compile_definitions(test_process PRIVATE WAVEBENCH_BINARY="$<TARGET_FILE:wavebench>")
target_compile_options(test_process PRIVATE -O0)
add_dependencies(test_process wavebench)

wavebench_test(
  cli
  SOURCES commands_test.cpp transform_test.cpp
  LIBRARIES test_process wavebench::engines wavebench::transform)

wavebench_python_test(cli artefacts_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
wavebench_python_test(cli transform_files_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(bench_quitting quitting_engine.cpp)
set_target_properties(bench_quitting PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(bench_quitting PRIVATE wavebench::bench_main OpenMP::OpenMP_CXX)

set(programs
    "WAVEBENCH=$<TARGET_FILE:wavebench>" "BENCH_CONV=$<TARGET_FILE:bench_conv>" "BENCH_FAULTY=$<TARGET_FILE:bench_faulty>"
    "BENCH_QUITTING=$<TARGET_FILE:bench_quitting>" "PLAIN_BENCHMARKS=$<TARGET_FILE:plain_benchmarks>")
foreach(test IN ITEMS file_names_test.py interruption_test.py machine_trouble_test.py)
  wavebench_python_test(cli ${test} ENVIRONMENT ${programs})
endforeach()
