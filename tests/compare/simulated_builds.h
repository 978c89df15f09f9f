#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compare/paired_trial.h"

namespace wavebench {

/// Two builds on a machine whose clock moves a second with each launch.
struct SimulatedBuilds {
  std::vector<std::string> cases;
  /// The results of a launch of the new build, or of the base.
  std::function<ResultFile(bool is_new, const std::string& name)> launch;
  double now = 0;

  Comparison compare(std::optional<double> budget, const CompareOptions& options = {},
                     std::uint64_t seed = 1) {
    const auto side = [this](bool is_new) {
      return Contender{cases, [this, is_new](const std::string& name, const Talk& /*talk*/) {
                         ++now;
                         return launch(is_new, name);
                       }};
    };
    return compare_in_pairs(side(false), side(true), options,
                            {.budget_seconds = budget, .seed = seed, .clock = [this] { return now; }});
  }
};

inline ResultFile timed(const std::string& name, double seconds) {
  ResultFile file;
  file.benchmarks.push_back({.name = name, .real_seconds = seconds});
  return file;
}

}  // namespace wavebench
