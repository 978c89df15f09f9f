# bench_conv and wavebench, with three more engines.
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_path(WAVEBENCH_INTEL_HEADERS ipp.h PATHS "${WAVEBENCH_INTEL_PEERS}/include" NO_DEFAULT_PATH NO_CACHE REQUIRED)

add_library(intel_peers OBJECT ipp_fir.cpp ipp_overlap_save.cpp mkl_convolution.cpp)
set_target_properties(intel_peers PROPERTIES UNITY_BUILD OFF)
target_include_directories(intel_peers SYSTEM PRIVATE "${WAVEBENCH_INTEL_HEADERS}")
target_link_libraries(intel_peers PUBLIC wavebench::core OpenMP::OpenMP_CXX)
# oneMKL's libraries need each other's symbols, and do not say so.
target_link_options(intel_peers PUBLIC LINKER:--no-as-needed)
foreach(name IN ITEMS ipps ippvm ippcore mkl_intel_lp64 mkl_sequential mkl_core)
  file(GLOB library "${WAVEBENCH_INTEL_PEERS}/lib/lib${name}.so*")
  if(NOT library)
    message(FATAL_ERROR "${WAVEBENCH_INTEL_PEERS}/lib has no lib${name}.so: scripts/intel-peers installs it")
  endif()
  list(GET library 0 library)
  target_link_libraries(intel_peers PUBLIC "${library}")
endforeach()

add_executable(bench_intel)
target_link_libraries(bench_intel PRIVATE intel_peers wavebench::bench_main)
add_executable(wavebench_intel "${PROJECT_SOURCE_DIR}/cli/main.cpp")
target_link_libraries(wavebench_intel PRIVATE intel_peers wavebench::cli wavebench_signals wavebench_without_mpi)
