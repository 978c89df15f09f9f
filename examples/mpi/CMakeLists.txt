cmake_minimum_required(VERSION 3.22)
project(squares LANGUAGES CXX)

find_package(wavebench REQUIRED)

add_executable(squares squares.cpp)
target_link_libraries(squares PRIVATE wavebench::mpi)
