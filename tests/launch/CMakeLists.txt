wavebench_test(launch SOURCES launch_test.cpp LIBRARIES wavebench::launch)
target_compile_definitions(launch_test PRIVATE BENCH_FAULTY="$<TARGET_FILE:bench_faulty>")
add_dependencies(launch_test bench_faulty)
