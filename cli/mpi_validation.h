// The MPI part of `wavebench validate`. The checks run in jobs of their own, so that a library that crashes
// or hangs is a failed check like any other.
#pragma once

#include <functional>

#include "launch/launcher_flags.h"
#include "mpi/sweep/sweep.h"
#include "validate/platform_result.h"

namespace wavebench {

/// What a caller is told while the checks run.
struct MpiValidationEvents {
  /// The flags have been accepted, and no job has started yet.
  std::function<void()> begins;
  /// A signal is about to end the process, and those failures would be lost with it.
  std::function<void(const PlatformResult&)> is_cut_short;
};

/// Construct it before line.parse(), and ask it afterwards.
class MpiValidation {
 public:
  MpiValidation(CommandLine& line, MpiValidationEvents events);

  bool excludes_engines() const { return choice_ == "only"; }
  /// Nothing if the checks are not wanted: by default they are, unless the user has chosen among engines or
  /// cases. Under a launcher they run in that job, and only rank 0 goes on. This process never starts MPI.
  std::optional<PlatformResult> run(bool engines_were_chosen, std::uint64_t seed,
                                    std::optional<double> timeout_seconds);
  /// After run(): the exit status of a rank that has no more to do.
  std::optional<int> early_exit() const { return early_exit_; }

 private:
  mpi::sweep::SweepPlan first_plan(std::uint64_t seed, double patience_seconds) const;
  PlatformResult check_in_this_job(const std::optional<mpi::sweep::SweepPlan>& plan);
  PlatformResult check_in_new_jobs(const mpi::sweep::SweepPlan& plan, double timeout_seconds) const;

  LauncherFlags launcher_;
  MpiValidationEvents events_;
  std::optional<std::string> choice_;
  bool strict_ = false;
  std::vector<std::string> filters_;
  std::optional<double> soak_seconds_;
  std::optional<std::string> reproducers_;
  std::optional<std::string> scratch_;
  std::optional<int> early_exit_;
};

/// The command, for `accept`. `begins` is called once the flags are accepted, and `is_cut_short` once the
/// failures of an interrupted run are written.
int validate_and_tell(CommandLine& line, const std::function<void()>& begins,
                      const std::function<void()>& is_cut_short);

}  // namespace wavebench
