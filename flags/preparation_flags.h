#pragma once

#include "core/prepared_signal.h"
#include "flags/command_line.h"
#include "io/signal_file.h"

namespace wavebench {

/// Declares --detrend, --edges, --iq and --conjugate, which a transform has and a benchmark has not.
void add_preparation_flags(CommandLine& line, Preparation& how, SignalOptions& options);

}  // namespace wavebench
