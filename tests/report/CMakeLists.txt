wavebench_test(report SOURCES case_filter_test.cpp result_file_test.cpp terminal_table_test.cpp
               LIBRARIES wavebench::report)
