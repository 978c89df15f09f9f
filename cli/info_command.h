#pragma once

#include "flags/command_line.h"

namespace wavebench {

int info_command(CommandLine& line);

}  // namespace wavebench
