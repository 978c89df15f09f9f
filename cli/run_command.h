#pragma once

#include "flags/command_line.h"

namespace wavebench {

int run_command(CommandLine& line);

}  // namespace wavebench
