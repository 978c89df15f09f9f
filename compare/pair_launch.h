// Launches one case in each of two builds: alive together and in turns if they can, or else one after the
// other.
#pragma once

#include <array>

#include "compare/paired_trial.h"

namespace wavebench {

struct LaunchedPair {
  std::array<ResultFile, 2> results{};  ///< Of the first build and the second.
  /// That of AlternatedTimes, if the builds took turns.
  std::optional<double> typical_log_ratio{};
};

/// The times of turns replace those in the results, and so count only for a case that passed its checks.
LaunchedPair launch_pair(const Contender& first, const Contender& second, const std::string& name,
                         const std::optional<TurnSettings>& turns, const std::function<double()>& clock);

}  // namespace wavebench
