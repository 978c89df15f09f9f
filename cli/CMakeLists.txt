wavebench_library(
  cli
  SOURCES accept_command.cpp against_command.cpp commands.cpp compare_command.cpp info_command.cpp masks_command.cpp
          mpi_job.cpp mpi_validation.cpp platform_summary.cpp
          report_command.cpp run_command.cpp transform_command.cpp
          check_command.cpp history_command.cpp validate_command.cpp
  PUBLIC wavebench::engines wavebench::gpu wavebench::launch wavebench::report wavebench::transform wavebench::validate
  PRIVATE wavebench::harness wavebench::reference)
target_compile_definitions(wavebench_cli PRIVATE WAVEBENCH_VERSION="${PROJECT_VERSION}")

add_executable(wavebench main.cpp)
target_link_libraries(wavebench PRIVATE wavebench::cli wavebench_signals)

# For scripts/gpu-bundle: an MPI library can be half of its archive.
if(WAVEBENCH_HAS_CUDA)
  add_executable(wavebench_no_mpi main.cpp)
  target_link_libraries(wavebench_no_mpi PRIVATE wavebench::cli wavebench_signals wavebench_without_mpi)
endif()
