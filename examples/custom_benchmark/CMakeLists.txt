cmake_minimum_required(VERSION 3.22)
project(running_sum LANGUAGES CXX)

find_package(wavebench REQUIRED)

# A benchmark binary, for `wavebench run --binary` and `wavebench compare --ab`.
add_executable(bench_running_sum running_sum.cpp)
target_link_libraries(bench_running_sum PRIVATE wavebench::harness)
