wavebench_test(report SOURCES axis_scale_test.cpp LIBRARIES wavebench::report)

wavebench_python_test(report report_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
wavebench_python_test(report cpu_roofline_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
wavebench_python_test(report doubts_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
wavebench_python_test(report gpu_limits_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
wavebench_python_test(report links_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>"
                      "SANITIZED=${WAVEBENCH_SANITIZE}")
wavebench_python_test(report browser_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
set_tests_properties(report.browser_test PROPERTIES SKIP_RETURN_CODE 77)
