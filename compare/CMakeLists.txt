find_package(Boost 1.71 CONFIG REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

wavebench_library(
  compare
  SOURCES alternation.cpp
          case_changes.cpp comparison.cpp comparison_json.cpp comparison_junit.cpp comparison_text.cpp
          comparison_wording.cpp file_comparison.cpp pair_launch.cpp paired_trial.cpp rank_tests.cpp verdict_rule.cpp
          comparison_csv.cpp junit_suite.cpp titled_list.cpp
          counter_gates.cpp welch_test.cpp
          case_fit.cpp drift_fit.cpp file_origin.cpp history.cpp history_json.cpp history_newest.cpp history_text.cpp
          history_csv.cpp level_fit.cpp timeline.cpp
          limit_check.cpp limit_finder.cpp limit_output.cpp limit_rules.cpp limit_units.cpp
          limits_from_run.cpp limits_json.cpp
  PUBLIC wavebench::results
  PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
