#pragma once

#include "flags/command_line.h"

namespace wavebench {

int transform_command(CommandLine& line);

}  // namespace wavebench
