find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(OpenMP REQUIRED COMPONENTS CXX)

wavebench_library(
  system
  SOURCES child.cpp child_process.cpp conversation.cpp
          descriptor.cpp input_file.cpp last_output.cpp machine_trouble.cpp other_formats.cpp output_file.cpp partial_file.cpp
          processor_waits.cpp program_guard.cpp progress.cpp shell_command.cpp text_decoder.cpp threads.cpp unfinished_file.cpp
  PUBLIC wavebench::core
  PRIVATE ICU::i18n ICU::uc OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})

# Apart from the rest, because only a program, and no shared library, can link it.
add_library(wavebench_signals OBJECT inherited_signals.cpp)
