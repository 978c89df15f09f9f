find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED re2)

wavebench_library(
  results
  SOURCES benchmark_json_text.cpp case_filter.cpp case_id.cpp case_summary.cpp cpu_roofline.cpp
          device_shares.cpp markup_text.cpp
          result_file.cpp result_json.cpp result_reader.cpp terminal_table.cpp untimed_shape.cpp validation_file.cpp
          format_reader.cpp google_benchmark_reader.cpp hyperfine_reader.cpp nvbench_reader.cpp
          pytest_benchmark_reader.cpp unsupported_format.cpp
          csv_table.cpp result_csv.cpp survey_figures.cpp survey_json.cpp survey_text.cpp
  PUBLIC wavebench::system
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${RE2_LINK_LIBRARIES})
target_include_directories(wavebench_results SYSTEM PRIVATE ${RE2_INCLUDE_DIRS})
