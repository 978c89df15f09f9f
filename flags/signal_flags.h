#pragma once

#include <string>

#include "flags/command_line.h"
#include "io/signal_file.h"

namespace wavebench {

/// Declares --column, --channel, --fill, --delimiter, --decimal and --encoding.
void add_signal_flags(CommandLine& line, SignalOptions& options);

/// As read_signal, and its notes go to standard error.
SignalFile load_signal_file(const std::string& path, const SignalOptions& options);

}  // namespace wavebench
