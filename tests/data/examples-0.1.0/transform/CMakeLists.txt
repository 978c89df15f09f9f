cmake_minimum_required(VERSION 3.22)
project(ridge LANGUAGES CXX)

find_package(wavebench REQUIRED)

add_executable(ridge ridge.cpp)
target_link_libraries(ridge PRIVATE wavebench::wavebench)
