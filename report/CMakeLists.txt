find_package(nlohmann_json 3.10 REQUIRED)

wavebench_library(
  report
  SOURCES benchmark_json_text.cpp case_filter.cpp case_summary.cpp markup_text.cpp result_file.cpp
          result_json.cpp result_reader.cpp terminal_table.cpp untimed_shape.cpp
          # Comparison
          case_changes.cpp comparison.cpp comparison_json.cpp comparison_junit.cpp comparison_text.cpp
          comparison_wording.cpp file_comparison.cpp paired_trial.cpp rank_tests.cpp verdict_rule.cpp
  PUBLIC wavebench::core
  PRIVATE wavebench::io nlohmann_json::nlohmann_json)
