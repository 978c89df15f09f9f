// Which conv/ cases compete with each other, and who wins.
#pragma once

#include <string>
#include <vector>

#include "report/run.h"

namespace wavebench::page {

/// The engines that did one job. A GPU's kernel time leaves out the copies that a caller on the host must
/// wait for, so kernels compete only with each other; end-to-end times compete with the CPU's.
struct Contest {
  CaseId job;
  bool on_gpu = false;
  Cases ranking{};   ///< Fastest first. Empty only if an engine failed or is unranked.
  Cases unranked{};  ///< Implausible times, and kernels that are in the ranking under another name.
  std::vector<std::string> failed{};
  std::vector<std::string> skipped{};  ///< Has GPU engines only if `on_gpu`.

  const Case& winner() const { return *ranking.front(); }
  std::string full_title() const { return job.name() + (on_gpu ? ", GPU kernels" : ""); }
  /// Whether the launches of the first two overlap, so that their order may be luck.
  bool is_close() const;
};

/// Times with a hot GPU cache are in none.
std::vector<Contest> find_contests(const Run& run);

/// The workload, its precision and its shape: "morlet/f32".
CaseId job_of(const CaseId& id);
/// The engine and how it was set up: "cpu/threads:1".
CaseId contender_of(const CaseId& id);

/// As contender_of(), but of the engine whose kernel ran, if another's did all of the work.
CaseId credited_contender(const Case& item);

/// The CPU threads that the case was given, if it ran on them and its file says.
std::optional<double> cpu_threads(const Case& item);
/// "Not like for like: 2 threads for cpu; 1 thread for fftw.", or "" if all have as many.
std::string threads_caption(const Cases& cases);
/// "gpu-cufft ran gpu-tiered on 8 taps and 32 taps.", or "" if every engine did its own work.
std::string borrowing_caption(const Cases& cases);

bool is_end_to_end(const CaseId& id);
bool has_hot_cache(const CaseId& id);

/// The same for an engine in every chart of a report.
class EngineStyles {
 public:
  EngineStyles();
  int operator()(const std::string& contender);

 private:
  std::vector<std::string> contenders_;
};

}  // namespace wavebench::page
