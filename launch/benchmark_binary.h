// Lists and launches the cases of one benchmark binary.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "launch/binary_kind.h"
#include "results/result_file.h"
#include "system/child_process.h"
#include "system/output_file.h"
#include "system/stopped.h"

namespace wavebench {

/// A launch that was stopped part of the way through its cases.
class LaunchStopped : public Stopped {
 public:
  LaunchStopped(const Stopped& cause, ResultFile so_far) : Stopped(cause), finished(std::move(so_far)) {}

  ResultFile finished;
};

struct BenchmarkBinary {
  std::filesystem::path path;
  BinaryDescription description{};
  /// What comes before the path on the command line, such as `mpiexec -n 2`.
  std::vector<std::string> launcher{};
  std::vector<std::string> arguments{};
  std::vector<std::string> environment{};  ///< NAME=value, beside what this process has.
  /// If there are any, the binary lists its cases with these and without the launcher, which may be slow.
  std::vector<std::string> listing_arguments{};
  /// Whether one process runs many cases, because it is slow to start. Otherwise each case has its own, and
  /// no case can harm another.
  bool shares_process = false;
  /// Whether it is any project's Google Benchmark binary, and not built on our harness.
  bool is_plain = false;
  /// Whether a plain binary's cases of one name are all reported. Otherwise the first stands for them.
  bool keeps_namesakes = false;
  /// The longest that one case, or the listing, may take.
  double timeout_seconds = 60;
  /// Where the binary leaves its results. Behind a launcher, that may be on another machine.
  std::filesystem::path scratch_directory = temporary_folder();
  /// Unless 0, it is a job of so many ranks that takes --patience, and then says which rank hung or crashed.
  int watched_ranks = 0;

  /// The names of its cases, in the order to run them. Throws InputError if the binary refuses its
  /// arguments, and Error if it crashes or hangs.
  std::vector<std::string> list() const;
  /// The same through the launcher, which shows whether that works.
  std::vector<std::string> list_as_launched() const;

  /// Runs each named case once, and accounts for every one. A case that crashes or hangs is a failure, and
  /// the others still run. Throws LaunchStopped if no case is at fault.
  /// `talk` is for run_process, and is used only for a CPU binary on our harness.
  ResultFile launch(std::vector<std::string> names, const Talk& talk = {}) const;
};

/// Adds the arguments to those of each GPU binary. Throws InputError if there are some, and no such binary.
void pass_to_gpu_binaries(const std::vector<std::string>& arguments, std::vector<BenchmarkBinary>& binaries);

/// Each case, in order, with the index of the binary that is to run it. Of several that have it,
/// that is the first, unless a later one is a GPU binary and the first is not, and so would only skip it.
/// `list` gives a binary's cases.
std::vector<std::pair<std::string, std::size_t>> assign_cases(
    const std::vector<BenchmarkBinary>& binaries,
    const std::function<std::vector<std::string>(const BenchmarkBinary&)>& list);

/// The directory of the running executable, where the built-in benchmark binaries are too.
std::filesystem::path executable_directory();

}  // namespace wavebench
