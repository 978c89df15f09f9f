// Follows the sweep of raw MPI from outside its job: counts the cases, keeps one example of each fault, and
// says where the next job should go on after a crash or a hang.
#pragma once

#include <chrono>
#include <map>
#include <optional>

#include "mpi/sweep/sweep.h"
#include "system/progress.h"
#include "validate/platform_result.h"

namespace wavebench {

class SweepTally {
 public:
  explicit SweepTally(mpi::sweep::SweepPlan plan);
  SweepTally(const SweepTally&) = delete;
  SweepTally& operator=(const SweepTally&) = delete;
  ~SweepTally() { remove_folder(); }

  /// What the next job is to do.
  mpi::sweep::SweepPlan plan() const;
  void hear(const ChildMessage& message);
  /// `death` says how the job ended, unless it ended well. Returns whether another job should go on.
  bool end_job(const std::optional<std::string>& death);

  /// For a listener that hears one rank only: a clause on where that ended, if it has said so.
  std::string own_ending() const;
  bool has_hung() const { return hangs_ > 0; }

  /// Adds the outcome to `result`. With a `reproducer_folder`, it writes a C program for each fault there.
  void finish(PlatformResult& result, const std::string& reproducer_folder);

 private:
  /// The cases of one function that went wrong in one way.
  struct Group {
    MpiFault example{};
    std::string what{};  ///< The start of the example's description.
    std::int64_t position = 0;
    double weight = 0;  ///< The lightest case makes the best example.
  };

  /// The cases that wait for a fatal known bug's own job.
  struct PutOff {
    std::int64_t first_position = INT64_MAX;
    std::int64_t end_position = 0;
    std::map<std::string, int> cases{};  ///< By function.
  };

  bool start_isolated_job();
  double seconds() const;
  mpi::sweep::CaseKey key_at(std::int64_t position) const;
  void add(Group group);
  /// Returns whether it was a known bug.
  bool note_ending(const mpi::Ending& ending, std::int64_t position);
  void remove_folder();
  MpiFault describe(const Group& group) const;
  std::vector<std::string> calls_in_common() const;

  mpi::sweep::SweepPlan plan_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<Progress> progress_;
  int ranks_ = 0;
  int nodes_ = 0;
  std::string library_;

  // Of the current job.
  mpi::LastWords last_words_;
  std::optional<std::int64_t> position_;
  std::string folder_;
  bool is_done_ = false;

  std::map<std::string, std::int64_t> cases_;                   ///< By function.
  std::map<std::string, std::map<std::string, int>> left_out_;  ///< By reason and function.
  std::map<std::string, PutOff> put_off_;                       ///< By bug.
  std::map<std::string, Group> groups_;
  std::vector<std::int64_t> failed_positions_;
  std::map<std::string, int> strikes_;
  int hangs_ = 0;
  std::uint64_t last_seed_ = 0;
  std::optional<std::string> job_failure_;
};

}  // namespace wavebench
