find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SNDFILE REQUIRED sndfile)

wavebench_library(
  io
  SOURCES audio_signal.cpp mask_file.cpp npy.cpp npy_header.cpp npy_rows.cpp signal_file.cpp wav_length.cpp
          text/text_cells.cpp text/text_columns.cpp text/text_dialect.cpp text/text_head.cpp text/text_names.cpp
          text/text_rows.cpp text/text_signal.cpp text/text_table.cpp text/text_times.cpp
  PUBLIC wavebench::system
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> ${SNDFILE_LINK_LIBRARIES})
target_include_directories(wavebench_io SYSTEM PRIVATE ${SNDFILE_INCLUDE_DIRS})
