#include "compare/pair_launch.h"

namespace wavebench {

LaunchedPair launch_pair(const Contender& first, const Contender& second, const std::string& name,
                         const std::optional<TurnSettings>& turns, const std::function<double()>& clock) {
  const double start = clock();
  std::optional<ResultFile> beside;  // The second build's results, if it ran while the first was alive.
  std::optional<AlternatedTimes> times;
  const Talk launch_second = [&](const Ask& ask_first) {
    if (!get_ready(ask_first)) return;
    beside = second.launch(name, [&](const Ask& ask_second) {
      if (get_ready(ask_second)) times = alternate({ask_first, ask_second}, *turns, clock, clock() - start);
    });
  };
  LaunchedPair pair;
  pair.results[0] = first.launch(name, turns ? launch_second : Talk{});
  // A case that was skipped may have lacked only the memory that the first build held.
  pair.results[1] = beside && beside->skipped.empty() ? *beside : second.launch(name, {});
  if (!times) return pair;
  pair.typical_log_ratio = times->typical_log_ratio;
  for (std::size_t side = 0; side < pair.results.size(); ++side) {
    for (Entry& entry : pair.results.at(side).benchmarks) entry.real_seconds = times->seconds.at(side);
  }
  return pair;
}

}  // namespace wavebench
