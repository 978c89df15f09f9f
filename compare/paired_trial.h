// Compares two builds by launching them in turn, so that a slow spell of the machine touches both alike.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compare/alternation.h"
#include "compare/comparison.h"

namespace wavebench {

/// One side of a trial.
struct Contender {
  std::vector<std::string> cases;
  /// Runs one of them in a fresh process, and returns its times or the reason why it has none. If the
  /// process may be able to take turns, and the Talk is set, that is called while it lives.
  std::function<ResultFile(const std::string&, const Talk&)> launch;
  /// Failures that belong to no case, such as a binary that cannot list its cases.
  std::vector<UntimedCase> failed{};
  std::map<std::string, std::string> own_names{};  ///< As in CompareOptions.
};

struct TrialSettings {
  /// Seconds, after which no new pair is begun, though every case is launched once. If unset, the trial
  /// takes the pairs that a verdict needs, and then as long again, or until `usual_budget_seconds`.
  std::optional<double> budget_seconds{};
  std::uint64_t seed = 0;  ///< Of the order within the pairs.
  /// Seconds since the trial began.
  std::function<double()> clock{};
  /// Told before each pair what share of the trial is over, at least, and which case comes next. May be
  /// unset.
  std::function<void(double, const std::string&)> progress{};
  /// If set, a launch that throws Stopped ends the trial with a partial comparison, and this is told the
  /// cause.
  std::function<void(const std::string&)> on_stop{};
  /// If unset, the launches of a pair always come one after the other.
  std::optional<TurnSettings> turns{};
};

inline constexpr double usual_budget_seconds = 40;

Comparison compare_in_pairs(const Contender& base, const Contender& next, const CompareOptions& options,
                            const TrialSettings& settings);

}  // namespace wavebench
