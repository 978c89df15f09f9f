// The flags that name a signal's file and say how to read it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "flags/command_line.h"
#include "io/signal_file.h"
#include "system/unfinished_file.h"

namespace wavebench {

/// Declares a flag for each of the options but `iq`.
void add_signal_flags(CommandLine& line, SignalOptions& options);

/// As read_signal, and its notes go to standard error.
SignalFile load_signal_file(const std::string& path, const SignalOptions& options);

/// --input and the flags that say how to read it: a benchmark's signal, in place of noise. Construct it
/// before line.parse(), and ask it afterwards.
class InputFlags {
 public:
  explicit InputFlags(CommandLine& line);

  /// Empty unless --input was given.
  const std::string& path() const { return path_; }
  /// Null unless --input was given. The first call reads it, with notes on standard error.
  const SignalFile* signal() const;
  /// What gives another program the same samples: a copy as NPY, which lasts as long as this object. A pipe
  /// can be read only once, and a file may change between launches.
  std::vector<std::string> arguments() const;

 private:
  std::string path_;
  SignalOptions options_;
  mutable std::optional<SignalFile> signal_;
  mutable std::optional<UnfinishedFile> copy_;
};

}  // namespace wavebench
