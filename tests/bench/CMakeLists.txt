wavebench_test(bench SOURCES checked_calls_test.cpp measurements_test.cpp LIBRARIES wavebench::chosen_shapes)

# Built the way an outside project builds its own benchmark: engines, and our main().
add_executable(bench_faulty faulty_engines.cpp)
set_target_properties(bench_faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(bench_faulty PRIVATE wavebench::bench_main)

set(programs "WAVEBENCH=$<TARGET_FILE:wavebench>" "BENCH_CONV=$<TARGET_FILE:bench_conv>"
             "BENCH_FAULTY=$<TARGET_FILE:bench_faulty>")
wavebench_python_test(bench bench_conv_test.py ENVIRONMENT ${programs})
wavebench_python_test(bench run_test.py ENVIRONMENT ${programs})
wavebench_python_test(bench own_signal_test.py ENVIRONMENT ${programs})

add_library(shortcut_engines OBJECT shortcut_engines.cpp)
target_link_libraries(shortcut_engines PUBLIC wavebench::engines)
target_compile_options(shortcut_engines PRIVATE -O1)
add_executable(bench_shortcuts)
target_link_libraries(bench_shortcuts PRIVATE shortcut_engines wavebench::bench_main)
add_executable(wavebench_shortcuts "${PROJECT_SOURCE_DIR}/cli/main.cpp")
target_link_libraries(wavebench_shortcuts PRIVATE shortcut_engines wavebench::cli)
set_target_properties(bench_shortcuts wavebench_shortcuts PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                      "${PROJECT_BINARY_DIR}/tests/bin")
wavebench_python_test(bench shortcuts_test.py ENVIRONMENT ${programs} "BENCH_SHORTCUTS=$<TARGET_FILE:bench_shortcuts>"
                      "WAVEBENCH_SHORTCUTS=$<TARGET_FILE:wavebench_shortcuts>")

