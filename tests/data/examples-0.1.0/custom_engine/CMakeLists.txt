cmake_minimum_required(VERSION 3.22)
project(my_engine LANGUAGES CXX)

find_package(wavebench REQUIRED)

# An object library: a static one would let the linker drop the registration, which nothing refers to.
add_library(my_engine OBJECT my_engine.cpp)
target_link_libraries(my_engine PUBLIC wavebench::wavebench)

# A benchmark binary, for `wavebench run --binary` and `wavebench compare --ab`.
add_executable(bench_mine)
target_link_libraries(bench_mine PRIVATE my_engine wavebench::bench_main)

# The wavebench command with one more engine, for `validate` and `transform`.
add_executable(my_wavebench)
target_link_libraries(my_wavebench PRIVATE my_engine wavebench::cli_main)
