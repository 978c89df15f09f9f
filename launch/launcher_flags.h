#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "flags/command_line.h"
#include "launch/launcher_trial.h"

namespace wavebench {

/// The launcher of one side of a comparison. Without a command it is --launcher, with more arguments.
struct SideLauncher {
  std::optional<std::string> command{};
  std::vector<std::string> arguments{};
};

/// The flags that say how to start an MPI job. Construct it before line.parse(), and ask it afterwards.
class LauncherFlags {
 public:
  /// Which flags take a list. A command that times nothing has no --bytes.
  enum class Lists { none, bytes, bytes_and_ranks };

  explicit LauncherFlags(CommandLine& line, Lists lists = Lists::none);
  /// Copy it only after line.parse(), which sets the original alone.
  LauncherFlags(const LauncherFlags&) = default;
  LauncherFlags& operator=(const LauncherFlags&) = delete;

  /// Whether the user gave any of them, and so wants the MPI cases.
  bool given() const { return !ranks_.empty() || bytes_ || is_named(); }
  /// Whether the launcher is the user's choice. One that forms no job is then an error, and not a skip.
  bool is_named() const { return launcher_ || !arguments_.empty(); }
  /// Of the largest job.
  int ranks() const { return ranks_.empty() ? 2 : static_cast<int>(ranks_.back()); }
  /// The same flags for each count in --ranks alone, smallest first.
  std::vector<LauncherFlags> jobs() const;
  /// The same flags with that side's launcher.
  LauncherFlags for_side(const SideLauncher& side) const;
  /// The text of --bytes, which is valid.
  const std::optional<std::string>& bytes() const { return bytes_; }
  /// The flags again, for another command to start the same job.
  std::vector<std::string> job_arguments() const;
  /// What the flags say, such as `mpiexec -n 2`. It starts no process.
  std::vector<std::string> command() const;
  /// Why this build can start no job with any launcher, if it cannot. Throws that as an InputError if
  /// given().
  std::optional<std::string> missing_library() const;
  /// The first call tries the launcher, for about as long as the command's --timeout.
  const TriedLauncher& tried(double timeout_seconds) const;

 private:
  std::vector<std::int64_t> ranks_;
  std::optional<std::string> bytes_;
  std::optional<std::string> launcher_;
  std::vector<std::string> arguments_;
  mutable std::optional<TriedLauncher> tried_;
};

}  // namespace wavebench
