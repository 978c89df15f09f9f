// Tries whether an MPI launcher can form a job. The trial's processes only start MPI and say how many they
// are, so a library that goes wrong later passes it, and then fails its own checks.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace wavebench {

/// The command that the trial's processes run. It is not for users, and --help leaves it out.
inline constexpr std::string_view launcher_trial_command = "mpi-trial";
int launcher_trial_main();

/// What to tell the user if the command's program does not exist. It starts no process.
std::optional<std::string> missing_launcher(const std::vector<std::string>& command);

struct TriedLauncher {
  /// What goes before a program to start it as a job, such as `mpiexec -bind-to core -n 2`.
  std::vector<std::string> command;
  /// Why that forms no job of this build's MPI library, if it does not.
  std::optional<std::string> obstacle;
};

/// `command`, which starts with a launcher, with the flags that bind its ranks. Where that would take them
/// out of this process's affinity mask, it has those that leave them unbound. It is unchanged if the user has
/// chosen a binding, or if the launcher's answer to --version is not a known one.
std::vector<std::string> with_binding(std::vector<std::string> command);

/// Tries `command` with its ranks bound to cores, and then as it is if the launcher refuses that.
TriedLauncher try_launcher(const std::vector<std::string>& command, int ranks, double timeout_seconds);

}  // namespace wavebench
