wavebench_library(
  conv_cases
  SOURCES conv_cases.cpp engine_measurements.cpp mask_measurement.cpp
  PUBLIC wavebench::workloads)

wavebench_library(
  bench_main
  SOURCES conv_main.cpp
  PUBLIC wavebench::engines
  PRIVATE wavebench::conv_cases wavebench::fft)

add_executable(bench_conv conv_main.cpp)
target_link_libraries(bench_conv PRIVATE wavebench::conv_cases wavebench::engines wavebench::fft)
