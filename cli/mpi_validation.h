// The MPI part of `wavebench validate`. The checks run in a job of their own, so that a library that crashes
// or hangs is a failed check like any other.
#pragma once

#include <iosfwd>

#include "launch/launcher_flags.h"
#include "validate/platform_result.h"

namespace wavebench {

/// The command that the job runs. It is not for users, and --help leaves it out.
inline constexpr std::string_view mpi_job_command = "mpi-checks";
int mpi_job_main(const std::vector<std::string>& arguments);

/// Construct it before line.parse(), and ask it afterwards.
class MpiValidation {
 public:
  explicit MpiValidation(CommandLine& line);

  bool excludes_engines() const { return choice_ == "only"; }
  /// Nothing if the checks are not wanted: by default they are, unless the user has chosen among engines or
  /// cases. Under a launcher they run in that job, and only rank 0 goes on. This process never starts MPI.
  std::optional<PlatformResult> run(bool engines_were_chosen, double timeout_seconds);
  /// After run(): the exit status of a rank that has no more to do.
  std::optional<int> early_exit() const { return early_exit_; }

 private:
  PlatformResult check_in_this_job(bool is_wanted);
  PlatformResult check_in_new_job(double timeout_seconds) const;

  LauncherFlags launcher_;
  std::optional<std::string> choice_;
  bool strict_ = false;
  std::optional<int> early_exit_;
};

void print_platform(std::ostream& out, const PlatformResult& result);

}  // namespace wavebench
