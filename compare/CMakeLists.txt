find_package(Boost 1.71 CONFIG REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

wavebench_library(
  compare
  SOURCES acceptance.cpp
          alternation.cpp case_changes.cpp case_fit.cpp comparison.cpp comparison_csv.cpp comparison_json.cpp
          comparison_junit.cpp comparison_text.cpp comparison_wording.cpp counter_gates.cpp drift_fit.cpp
          file_comparison.cpp file_origin.cpp history.cpp history_csv.cpp history_json.cpp history_newest.cpp
          history_text.cpp junit_suite.cpp level_fit.cpp limit_check.cpp limit_finder.cpp limit_output.cpp
          limit_rules.cpp limit_units.cpp limits_from_run.cpp limits_json.cpp limits_refresh.cpp
          outlier_search.cpp pair_launch.cpp paired_trial.cpp
          rank_tests.cpp timeline.cpp titled_list.cpp trial_side.cpp verdict_rule.cpp welch_test.cpp
  PUBLIC wavebench::results
  PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
