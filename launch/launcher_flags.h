#pragma once

#include <optional>
#include <string>
#include <vector>

#include "flags/command_line.h"
#include "launch/launcher_trial.h"

namespace wavebench {

/// The flags that say how to start an MPI job. Construct it before line.parse(), and ask it afterwards.
class LauncherFlags {
 public:
  explicit LauncherFlags(CommandLine& line);
  LauncherFlags(const LauncherFlags&) = delete;
  LauncherFlags& operator=(const LauncherFlags&) = delete;

  /// Whether the user gave any of them, and so wants the MPI cases.
  bool given() const { return ranks_ || is_named(); }
  /// Whether the launcher is the user's choice. One that forms no job is then an error, and not a skip.
  bool is_named() const { return launcher_ || !arguments_.empty(); }
  int ranks() const { return ranks_.value_or(2); }
  /// What the flags say, such as `mpiexec -n 2`. It starts no process.
  std::vector<std::string> command() const;
  /// Why this build can start no job with any launcher, if it cannot. Throws that as an InputError if
  /// given().
  std::optional<std::string> missing_library() const;
  /// The first call tries the launcher, for about as long as the command's --timeout.
  const TriedLauncher& tried(double timeout_seconds) const;

 private:
  std::optional<int> ranks_;
  std::optional<std::string> launcher_;
  std::vector<std::string> arguments_;
  mutable std::optional<TriedLauncher> tried_;
};

}  // namespace wavebench
