find_path(DATE_INCLUDE_DIR date/date.h REQUIRED DOC "The headers of Howard Hinnant's date library")
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SNDFILE REQUIRED sndfile)
pkg_check_modules(RE2 REQUIRED re2)

wavebench_library(
  io
  SOURCES audio_signal.cpp mask_file.cpp missing_samples.cpp npy.cpp npy_header.cpp npy_rows.cpp signal_file.cpp
          wav_length.cpp text/column_doubts.cpp text/column_names.cpp
          text/sample_parser.cpp text/text_cells.cpp text/text_columns.cpp text/text_dialect.cpp
          text/text_rows.cpp text/text_signal.cpp text/text_table.cpp times/time_forms.cpp times/time_order.cpp
  PUBLIC wavebench::system
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${RE2_LINK_LIBRARIES} ${SNDFILE_LINK_LIBRARIES})
target_include_directories(wavebench_io SYSTEM PRIVATE ${DATE_INCLUDE_DIR} ${RE2_INCLUDE_DIRS} ${SNDFILE_INCLUDE_DIRS})
