#pragma once

#include "flags/command_line.h"

namespace wavebench {

int report_command(CommandLine& line);

}  // namespace wavebench
