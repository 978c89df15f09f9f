wavebench_test(
  results
  SOURCES case_filter_test.cpp case_id_test.cpp markup_text_test.cpp result_file_test.cpp terminal_table_test.cpp
          other_formats_test.cpp
          csv_table_test.cpp
  LIBRARIES wavebench::results)
