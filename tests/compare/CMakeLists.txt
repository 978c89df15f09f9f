# A build that differs from the real one by a slowdown, for the tests and for scripts/calibrate.
add_executable(bench_planted planted_slowdown.cpp)
set_target_properties(bench_planted PROPERTIES OUTPUT_NAME bench_conv RUNTIME_OUTPUT_DIRECTORY
                                                                      "${PROJECT_BINARY_DIR}/tests/planted")
target_link_libraries(bench_planted PRIVATE wavebench::chosen_shapes wavebench::engines)

add_executable(bench_restless restless_engine.cpp)
set_target_properties(bench_restless PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(bench_restless PRIVATE wavebench::bench_main)

find_package(benchmark 1.7 REQUIRED)
add_executable(plain_benchmarks plain_benchmarks.cpp)
set_target_properties(plain_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(plain_benchmarks PRIVATE benchmark::benchmark)

add_executable(stripped_benchmark stripped_benchmark.cpp)
set_target_properties(stripped_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_options(stripped_benchmark PRIVATE -s)

wavebench_test(
  compare
  SOURCES file_comparison_test.cpp paired_trial_test.cpp plain_file_test.cpp
          rank_tests_test.cpp simulation_test.cpp counter_gates_test.cpp alternation_test.cpp
          file_origin_test.cpp history_test.cpp outlier_search_test.cpp
          acceptance_test.cpp
  LIBRARIES wavebench::compare)
# It draws millions of samples.
set_source_files_properties(simulation_test.cpp PROPERTIES COMPILE_OPTIONS -O1)

set(programs "WAVEBENCH=$<TARGET_FILE:wavebench>" "BENCH_PLANTED=$<TARGET_FILE:bench_planted>"
             "BENCH_FAULTY=$<TARGET_FILE:bench_faulty>" "PLAIN_BENCHMARKS=$<TARGET_FILE:plain_benchmarks>")
wavebench_python_test(compare files_test.py ENVIRONMENT ${programs})
wavebench_python_test(compare plain_run_test.py ENVIRONMENT ${programs})
wavebench_python_test(compare history_files_test.py ENVIRONMENT ${programs})
wavebench_python_test(compare builds_test.py ENVIRONMENT ${programs}
                      "STRIPPED_BENCHMARK=$<TARGET_FILE:stripped_benchmark>")
wavebench_python_test(compare turns_test.py ENVIRONMENT ${programs} "BENCH_RESTLESS=$<TARGET_FILE:bench_restless>")
wavebench_python_test(compare limits_test.py ENVIRONMENT ${programs})
wavebench_python_test(compare regress_test.py)
wavebench_python_test(compare bisect_test.py ENVIRONMENT ${programs})
