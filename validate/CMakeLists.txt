find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(nlohmann_json 3.10 REQUIRED)

wavebench_library(
  validate
  SOURCES accuracy_rule.cpp case_trial.cpp conformance.cpp conformance_cases.cpp diagnosis.cpp
          fault_catalogue.cpp output_check.cpp row_model.cpp spot_check.cpp suspect_row.cpp
          validation_json.cpp verdict_notes.cpp
  PUBLIC wavebench::core
  PRIVATE wavebench::reference OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json)
set_source_files_properties(validation_json.cpp PROPERTIES COMPILE_DEFINITIONS WAVEBENCH_VERSION="${PROJECT_VERSION}")
