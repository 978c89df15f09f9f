find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

wavebench_library(
  validate
  SOURCES accuracy_rule.cpp case_trial.cpp conformance.cpp conformance_cases.cpp conformance_text.cpp diagnosis.cpp
          fault_catalogue.cpp isolated_conformance.cpp other_table.cpp output_check.cpp period_finder.cpp row_model.cpp
          spot_check.cpp suspect_row.cpp tile_fault.cpp true_columns.cpp validation_json.cpp verdict_notes.cpp
  PUBLIC wavebench::core
  PRIVATE wavebench::reference wavebench::system OpenMP::OpenMP_CXX $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(wavebench_validate PRIVATE WAVEBENCH_VERSION="${PROJECT_VERSION}")
