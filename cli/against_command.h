#pragma once

#include "flags/command_line.h"

namespace wavebench {

/// Whether the arguments of `wavebench validate` have --against, which has flags of its own.
bool asks_against(const CommandLine& line);

/// `wavebench validate --against`: judges an output that another program made.
int against_command(CommandLine& line);

}  // namespace wavebench
