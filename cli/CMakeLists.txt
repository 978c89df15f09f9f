find_package(CLI11 REQUIRED)

# What the command shares with the benchmark binaries.
wavebench_library(
  flags
  SOURCES command_line.cpp command_line_parser.cpp engine_flags.cpp mask_flags.cpp output_name.cpp progress.cpp
          frequency_flags.cpp input_flags.cpp partial_file.cpp program_guard.cpp shape_flags.cpp shell_command.cpp
          signal_flags.cpp
  PUBLIC wavebench::core wavebench::io
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> ${CMAKE_DL_LIBS})
# Optimising CLI11 takes longer than all the parsing that it will ever do. Not -O0: the linker may give
# the whole program this file's copies of the standard library's inline functions.
set_source_files_properties(command_line_parser.cpp PROPERTIES COMPILE_OPTIONS -O1)

find_package(OpenMP REQUIRED COMPONENTS CXX)
wavebench_library(
  launch
  SOURCES benchmark_binary.cpp child_process.cpp
  PUBLIC wavebench::io wavebench::report
  PRIVATE OpenMP::OpenMP_CXX)

# Apart from the rest, because only a program, and no shared library, can link it.
add_library(wavebench_signals OBJECT inherited_signals.cpp)

wavebench_library(
  cli
  SOURCES against_command.cpp
          build_contender.cpp
          commands.cpp
          compare_command.cpp
          info_command.cpp
          interleaved_flags.cpp
          isolated_conformance.cpp
          launcher_flags.cpp
          launcher_trial.cpp
          masks_command.cpp
          mpi_binary.cpp
          mpi_transform.cpp
          mpi_validation.cpp
          rank_binding.cpp
          report_command.cpp
          run_binaries.cpp
          run_command.cpp
          run_identity.cpp
          run_launches.cpp
          transform_command.cpp
          transform_request.cpp
          validate_command.cpp
  PUBLIC wavebench::engines
         wavebench::gpu
         wavebench::launch
         wavebench::flags
         wavebench::page
         wavebench::validate
         wavebench::report
  PRIVATE wavebench::harness wavebench::mpi wavebench::reference)
target_compile_definitions(wavebench_cli PRIVATE WAVEBENCH_VERSION="${PROJECT_VERSION}")
set_source_files_properties(launcher_flags.cpp PROPERTIES COMPILE_DEFINITIONS WAVEBENCH_MPIEXEC="${MPIEXEC_EXECUTABLE}")

add_executable(wavebench main.cpp)
target_link_libraries(wavebench PRIVATE wavebench::cli wavebench_signals)
