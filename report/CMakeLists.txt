find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED re2)

wavebench_library(
  report
  SOURCES benchmark_json_text.cpp case_filter.cpp case_summary.cpp markup_text.cpp result_file.cpp
          result_json.cpp result_reader.cpp terminal_table.cpp untimed_shape.cpp
          # Comparison
          case_changes.cpp comparison.cpp comparison_json.cpp comparison_junit.cpp comparison_text.cpp
          comparison_wording.cpp file_comparison.cpp paired_trial.cpp rank_tests.cpp verdict_rule.cpp
  PUBLIC wavebench::core
  PRIVATE wavebench::io nlohmann_json::nlohmann_json ${RE2_LINK_LIBRARIES})
target_include_directories(wavebench_report SYSTEM PRIVATE ${RE2_INCLUDE_DIRS})
