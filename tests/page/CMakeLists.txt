wavebench_test(page SOURCES axis_scale_test.cpp LIBRARIES wavebench::page)

wavebench_python_test(page report_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
wavebench_python_test(page doubts_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
wavebench_python_test(page browser_test.py ENVIRONMENT "WAVEBENCH=$<TARGET_FILE:wavebench>")
set_tests_properties(page.browser_test PROPERTIES SKIP_RETURN_CODE 77)
