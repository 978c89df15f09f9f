#include "compare/pair_launch.h"

namespace wavebench {

LaunchedPair launch_pair(const Contender& first, const Contender& second, const std::string& name,
                         const std::optional<TurnSettings>& turns, const std::function<double()>& clock) {
  const double start = clock();
  std::optional<ResultFile> beside;  // The second build's results, if it ran while the first was alive.
  std::optional<std::array<double, 2>> seconds;
  const Talk launch_second = [&](const Ask& ask_first) {
    if (!get_ready(ask_first)) return;
    beside = second.launch(name, [&](const Ask& ask_second) {
      if (get_ready(ask_second)) seconds = alternate({ask_first, ask_second}, *turns, clock, clock() - start);
    });
  };
  LaunchedPair pair;
  pair.results[0] = first.launch(name, turns ? launch_second : Talk{});
  // A case that was skipped may have lacked only the memory that the first build held.
  pair.results[1] = beside && beside->skipped.empty() ? *beside : second.launch(name, {});
  pair.took_turns = seconds.has_value();
  for (std::size_t side = 0; seconds && side < pair.results.size(); ++side) {
    for (Entry& entry : pair.results.at(side).benchmarks) entry.real_seconds = seconds->at(side);
  }
  return pair;
}

}  // namespace wavebench
