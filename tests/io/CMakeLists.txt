find_package(PkgConfig REQUIRED)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET GLOBAL sndfile)
add_library(audio_bytes STATIC audio_bytes.cpp)
target_link_libraries(audio_bytes PUBLIC wavebench::core PkgConfig::SNDFILE)

wavebench_test(
  io
  SOURCES audio_signal_test.cpp mask_file_test.cpp npy_rows_test.cpp npy_test.cpp text_encoding_test.cpp
          text_signal_test.cpp text_spellings_test.cpp text_traps_test.cpp time_order_test.cpp
  LIBRARIES audio_bytes wavebench::io)
