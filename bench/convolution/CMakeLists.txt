wavebench_library(
  workloads
  SOURCES convolution_judge.cpp fresh_signal.cpp workloads.cpp
  PUBLIC wavebench::timing wavebench::validate)
