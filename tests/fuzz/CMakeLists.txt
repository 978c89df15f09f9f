# The entry is compiled here too, so that it is linted and cannot rot. scripts/fuzz links it with libFuzzer.
add_library(parser_targets STATIC libfuzzer_entry.cpp parser_targets.cpp)
target_link_libraries(parser_targets PUBLIC audio_bytes wavebench::compare wavebench::flags wavebench::io
                                            wavebench::results)
target_compile_options(parser_targets PRIVATE -O0)

wavebench_test(fuzz SOURCES parsers_test.cpp LIBRARIES parser_targets)
