// The flags that say what is kept of the coefficients.
#pragma once

#include "core/reduction.h"
#include "flags/command_line.h"

namespace wavebench {

/// Declares --hop and --output.
void add_reduction_flags(CommandLine& line, Reduction& reduction);

}  // namespace wavebench
