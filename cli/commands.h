// The wavebench command, as a library: a program that registers its own engine can be the same command.
#pragma once

#include <optional>

#include "flags/command_line.h"

namespace wavebench {

/// Runs the subcommand that the arguments name, and returns the exit status.
int wavebench_main(int argc, const char* const* argv);

// Each subcommand declares its options, calls parse(), does the work and returns the exit status.
int run_command(CommandLine& line);
int validate_command(CommandLine& line);
int compare_command(CommandLine& line);
int history_command(CommandLine& line);
int check_command(CommandLine& line);
int accept_command(CommandLine& line);
int report_command(CommandLine& line);
int transform_command(CommandLine& line);
int masks_command(CommandLine& line);
int info_command(CommandLine& line);
/// `wavebench validate --against`, which has flags of its own: judges an output that another program made.
int against_command(CommandLine& line);

/// The fraction that a value of `flag`, such as "5" or "5%", stands for.
double fraction_of(const std::string& flag, const std::string& text);

/// Declares --threshold, which takes a percentage and sets `fraction`.
void add_threshold_flag(CommandLine& line, double& fraction, const std::string& help);
/// Declares --max-ratio. "off" leaves no `ratio`.
void add_max_ratio_flag(CommandLine& line, std::optional<double>& ratio, const std::string& help);

}  // namespace wavebench
