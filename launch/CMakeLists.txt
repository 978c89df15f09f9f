find_package(nlohmann_json 3.10 REQUIRED)

wavebench_library(
  launch
  SOURCES benchmark_binary.cpp binary_kind.cpp build_contender.cpp interleaved_flags.cpp launcher_flags.cpp
          launcher_trial.cpp mpi_binary.cpp rank_binding.cpp run_binaries.cpp run_identity.cpp run_launches.cpp
          run_plain.cpp sweep_tally.cpp
  PUBLIC wavebench::compare wavebench::flags wavebench::mpi_sweep wavebench::validate
  PRIVATE wavebench::mpi_primitives $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(wavebench_launch PRIVATE WAVEBENCH_MPIEXEC="${MPIEXEC_EXECUTABLE}")
