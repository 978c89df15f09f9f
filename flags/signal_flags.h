#pragma once

#include <string>
#include <vector>

#include "flags/command_line.h"
#include "io/signal_file.h"

namespace wavebench {

/// Declares --column, --channel, --fill, --delimiter and --decimal.
void add_signal_flags(CommandLine& line, SignalOptions& options);

/// As read_signal, and its notes go to standard error.
SignalFile load_signal_file(const std::string& path, const SignalOptions& options);
/// The samples alone.
std::vector<double> load_signal(const std::string& path, const SignalOptions& options);

}  // namespace wavebench
