cmake_minimum_required(VERSION 3.22)
project(device_filter LANGUAGES CXX)

find_package(wavebench REQUIRED)

add_executable(device_filter device_filter.cpp)
target_link_libraries(device_filter PRIVATE wavebench::wavebench)
