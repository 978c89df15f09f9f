wavebench_python_test(scripts scripts_test.py)
wavebench_python_test(scripts action_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>"
                      "PLAIN_BENCHMARKS=$<TARGET_FILE:plain_benchmarks>")
