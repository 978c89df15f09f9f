#pragma once

#include "flags/command_line.h"

namespace wavebench {

int masks_command(CommandLine& line);

}  // namespace wavebench
