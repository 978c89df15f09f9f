find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(hwy 1.0 REQUIRED)

wavebench_library(
  cpu
  SOURCES block_filter.cpp cpu_engine.cpp dot_filter.cpp fft_tables.cpp fir_filter.cpp folded_filter.cpp interpolation.cpp
          kernels.cpp mask_spectrum.cpp mask_support.cpp planner.cpp spectrum_folder.cpp
  PUBLIC wavebench::core
  PRIVATE hwy::hwy OpenMP::OpenMP_CXX)

# Highway compiles kernels.cpp once for each instruction set, by including it again.
set_source_files_properties(kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(WAVEBENCH_SANITIZE)
  # Checking the scope and address of every temporary vector keeps it in memory, which makes the kernels many times
  # slower to compile and to run. Each access to a buffer is still checked, and a misaligned vector load faults.
  set_source_files_properties(
    kernels.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize-address-use-after-scope;-fno-sanitize=null,alignment")
endif()
