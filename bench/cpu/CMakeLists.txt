wavebench_library(
  conv_cases
  SOURCES conv_cases.cpp engine_measurements.cpp mask_measurement.cpp
  PUBLIC wavebench::workloads)

if(WAVEBENCH_PYTHON_PACKAGE)
  return()
endif()

wavebench_library(chosen_shapes SOURCES chosen_shapes.cpp PUBLIC wavebench::conv_cases wavebench::harness)

wavebench_library(
  bench_main
  SOURCES conv_main.cpp
  PUBLIC wavebench::engines
  PRIVATE wavebench::chosen_shapes wavebench::fft)

add_executable(bench_conv conv_main.cpp)
target_link_libraries(bench_conv PRIVATE wavebench::chosen_shapes wavebench::engines wavebench::fft)
