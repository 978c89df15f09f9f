#pragma once

#include "flags/command_line.h"

namespace wavebench {

int validate_command(CommandLine& line);

}  // namespace wavebench
