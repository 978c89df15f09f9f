// A case's launches, reduced to the figures that people read.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/result_file.h"

namespace wavebench {

/// What a map such as Counters or Labels holds for the key, if anything.
template <class Map>
std::optional<typename Map::mapped_type> find_in(const Map& map, std::string_view key) {
  const auto found = map.find(key);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

/// Whether the GPU's clocks were held down while the entry was timed.
inline bool is_throttled(const Entry& entry) { return entry.labels.contains("throttled"); }

/// The label of a time that `wavebench run` took from a plain Google Benchmark program.
inline constexpr const char* unchecked_label = "unchecked";

/// The fastest other project's library that did a case's job, on as many threads.
struct BestPeer {
  std::string engine;
  double speed = 0;  ///< The median over launches of its time over the case's.
};

struct CaseSummary {
  std::string name;
  std::int64_t samples = 0;
  double median_seconds = 0;
  double min_seconds = 0;
  double max_seconds = 0;
  /// The median over launches of this time over the time, in the same launch, of the case that the label
  /// `floor` names. Machines drift, so times from different launches are never divided.
  std::optional<double> floor_ratio{};
  Counters counters{};  ///< Medians, but the worst `error_ratio` and `rel_l2`.
  Labels labels{};      ///< Of the first launch, but `throttled` and `unblocked` of any.
  std::int64_t throttled_samples = 0;
  /// The standard deviation over the mean, if the file holds only a summary of the samples. The three times
  /// above are then all that mean.
  std::optional<double> relative_deviation{};
  double cpu_seconds = 0;               ///< The median. 0 if the file has no CPU times.
  std::optional<BestPeer> best_peer{};  ///< Unset for the peers themselves.

  /// Whether the case was too fast to have written its output. The floor itself can move twofold.
  bool is_far_below_floor() const { return floor_ratio.value_or(1) < 0.25; }
  /// What was amiss in timing it on a GPU, such as "throttled in 2 of 5: power cap".
  std::vector<std::string> gpu_notes() const;
};

/// The timed cases, in the order of their first entries.
std::vector<CaseSummary> summarise(const ResultFile& results);

}  // namespace wavebench
