#pragma once

#include "flags/command_line.h"

namespace wavebench {

/// The value of --threshold, a percentage, as a fraction. Throws InputError.
double read_threshold(std::string_view text);

int compare_command(CommandLine& line);

}  // namespace wavebench
