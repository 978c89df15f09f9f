find_package(CLI11 REQUIRED)

wavebench_library(
  flags
  SOURCES command_line.cpp command_line_parser.cpp engine_flags.cpp gpu_flags.cpp mask_flags.cpp number_lists.cpp
          output_name.cpp preparation_flags.cpp reduction_flags.cpp shape_flags.cpp signal_flags.cpp
  PUBLIC wavebench::io
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
