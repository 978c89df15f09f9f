# A project of its own, for scripts/fuzz: it builds only the folders with parsers, and what they use.
cmake_minimum_required(VERSION 3.22)
project(wavebench_fuzz VERSION 0.0.0 LANGUAGES C CXX)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}/../../.." ABSOLUTE)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
include("${root}/cmake/Targets.cmake")
include_directories("${root}")
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined
                    -fno-sanitize-recover=all)
foreach(folder IN ITEMS core system io results compare)
  add_subdirectory("${root}/${folder}" ${folder} EXCLUDE_FROM_ALL)
endforeach()

find_package(PkgConfig REQUIRED)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
add_executable(fuzz_parser ../libfuzzer_entry.cpp ../parser_targets.cpp "${root}/flags/number_lists.cpp"
                           "${root}/tests/io/audio_bytes.cpp")
target_link_libraries(fuzz_parser PRIVATE wavebench::compare wavebench::io PkgConfig::SNDFILE)
target_link_options(fuzz_parser PRIVATE -fsanitize=fuzzer,address,undefined)
