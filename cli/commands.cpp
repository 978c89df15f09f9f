#include "cli/commands.h"

#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include "cli/mpi_job.h"
#include "core/error.h"
#include "core/text.h"
#include "launch/launcher_trial.h"
#include "mpi/job.h"
#include "system/last_output.h"

namespace wavebench {
namespace {

struct Command {
  const char* name;
  int (*run)(CommandLine&);
  const char* summary;
};

// A new command is a file of its own, its declaration in commands.h, and one line here.
constexpr Command commands[] = {
    {"run", run_command, "Run the benchmarks, check their output and write a result file"},
    {"validate", validate_command, "Check every engine, or another program's output, against the truth"},
    {"compare", compare_command, "Compare two result files or two builds, and fail on a regression"},
    {"history", history_command, "Find the steps and drifts in a series of result files"},
    {"check", check_command, "Hold a result file's times, rates and counters to limits"},
    {"accept", accept_command, "Check and measure an MPI machine or library, and say whether it passes"},
    {"report", report_command, "Turn result files into one HTML page or into Markdown"},
    {"transform", transform_command, "Transform a signal file, and write the coefficients as NPY"},
    {"masks", masks_command, "Write a bank's taps as JSON, for another program to use"},
    {"info", info_command, "Show the version, this machine and the engines"},
};

void print_help() {
  std::cout << "Benchmarks and validates multi-scale wavelet convolution.\n"
               "Usage: wavebench COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands) {
    std::cout << "  " << std::left << std::setw(12) << command.name << command.summary << '\n';
  }
  std::cout
      << "\n'wavebench COMMAND --help' lists a command's options; 'wavebench --version' gives the version.\n"
         "Exit status: 0 fine, 1 a wrong result or a regression, 2 bad usage or input.\n";
}

int dispatch(std::vector<std::string> arguments) {
  if (arguments.size() == 2 && arguments[0] == "help") arguments = {arguments[1], "--help"};
  const std::string name = arguments.empty() ? "" : arguments[0];
  if (name == "--help" || name == "-h" || name == "help") {
    print_help();
    return exit_ok;
  }
  if (name == "--version") {
    std::cout << "wavebench " WAVEBENCH_VERSION "\n";
    return exit_ok;
  }
  if (name == launcher_trial_command) return launcher_trial_main();
  if (name == mpi_job_command) return mpi_job_main({arguments.begin() + 1, arguments.end()});
  std::vector<std::string> names;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
    if (name != command.name) continue;
    CommandLine line("wavebench " + name, command.summary, {arguments.begin() + 1, arguments.end()});
    return command.run(line);
  }
  throw InputError((arguments.empty() ? "no command was given" : "unknown command " + quote(name)) +
                   ": use one of " + join(names, ", ") + ", or --help");
}

}  // namespace

int wavebench_main(int argc, const char* const* argv) {
  if (mpi::find_launch()) note_launcher();
  return run_program("wavebench", [&] { return dispatch({argv + (argc > 0 ? 1 : 0), argv + argc}); });
}

}  // namespace wavebench
