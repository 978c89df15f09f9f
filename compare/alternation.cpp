#include "compare/alternation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "core/median.h"

namespace wavebench {
namespace {

// As in a round that is timed alone: inputs and checks can take far longer than a call that does next to
// nothing.
constexpr double most_wall_per_min_time = 5;
constexpr double most_calls_in_a_turn = 1e9;
// The other program has just had the caches. That matters most to short calls, which are also cheap to
// repeat.
constexpr std::int64_t least_calls_to_warm = 8;

std::optional<Turn> take_turn(const Ask& program, std::int64_t warming, std::int64_t calls) {
  const std::optional<ChildMessage> answer =
      program({"turn", {std::to_string(warming), std::to_string(calls)}});
  if (!answer) return std::nullopt;
  return Turn{calls, answer->number(0), answer->number(1), answer->number(2)};
}

/// A program's turns so far, and its least times for a call, which no stall of the machine can raise.
struct Player {
  std::vector<Turn> turns{};
  double timed_pace = std::numeric_limits<double>::infinity();
  double wall_pace = std::numeric_limits<double>::infinity();
};

double typical_log_ratio(const std::vector<Turn>& first, const std::vector<Turn>& second) {
  std::vector<double> ratios;
  for (std::size_t i = 0; i < first.size(); ++i) {
    // A coarse clock can give a turn no time.
    const double ratio = std::log(second[i].seconds / first[i].seconds);
    ratios.push_back(std::isfinite(ratio) ? ratio : 0);
  }
  return median(ratios);
}

}  // namespace

double mean_call_seconds(std::vector<Turn> turns) {
  const auto mean = [](auto begin, auto end, const auto& seconds_of) {
    double seconds = 0;
    double calls = 0;
    for (; begin != end; ++begin) {
      seconds += seconds_of(*begin);
      calls += static_cast<double>(begin->calls);
    }
    return seconds / calls;
  };
  std::ranges::stable_sort(
      turns, {}, [](const Turn& turn) { return turn.waited_seconds / static_cast<double>(turn.calls); });
  const double usual =
      mean(turns.begin(), turns.end() - std::ssize(turns) / 2, [](const Turn& turn) { return turn.seconds; });
  return mean(turns.begin(), turns.end(), [usual](const Turn& turn) {
    return std::min(turn.seconds,
                    std::max(usual * static_cast<double>(turn.calls), turn.seconds - turn.waited_seconds));
  });
}

bool get_ready(const Ask& program) { return take_turn(program, 0, 0).has_value(); }

std::optional<AlternatedTimes> alternate(const std::array<Ask, 2>& programs, const TurnSettings& settings,
                                         const std::function<double()>& clock, double setup_seconds) {
  const double earliest_end = clock() + setup_seconds;
  std::array<Player, 2> players;
  double calls_made = 0;
  for (std::int64_t calls = 1;;) {
    const std::int64_t warming = calls >= least_calls_to_warm ? 1 : 0;
    for (std::size_t side = 0; side < players.size(); ++side) {
      const std::optional<Turn> turn = take_turn(programs.at(side), warming, calls);
      if (!turn) return std::nullopt;
      Player& player = players.at(side);
      if (player.turns.size() == 1 && player.turns[0].calls < calls) player.turns.clear();  // It was cold.
      player.turns.push_back(*turn);
      player.timed_pace = std::min(player.timed_pace, turn->seconds / static_cast<double>(calls));
      player.wall_pace = std::min(player.wall_pace, turn->elapsed_seconds / static_cast<double>(calls));
    }
    calls_made += static_cast<double>(calls);
    const double wall_pace = std::max(players[0].wall_pace, players[1].wall_pace);
    const double pace =
        std::max({players[0].timed_pace, players[1].timed_pace, wall_pace / most_wall_per_min_time});
    if (calls_made * pace >= settings.min_seconds && clock() >= earliest_end) break;
    calls = std::llround(std::clamp(settings.turn_seconds / wall_pace, 1.0, most_calls_in_a_turn));
  }
  return AlternatedTimes{{mean_call_seconds(players[0].turns), mean_call_seconds(players[1].turns)},
                         typical_log_ratio(players[0].turns, players[1].turns)};
}

Shift sharpened(const Shift& means, const Shift& typical, double margin) {
  const auto [least, most] = std::minmax(means.estimate, typical.estimate);
  const bool agree = (least > margin || most < -margin) && means.interval &&
                     means.interval->low <= typical.estimate && typical.estimate <= means.interval->high;
  const auto with_share = [](Shift shift, double share) {
    shift.p_value = std::min(1.0, shift.p_value / share);
    shift.margin_p_value = std::min(1.0, shift.margin_p_value / share);
    return shift;
  };
  const Shift by_means = with_share(means, share_of_means);
  const Shift by_typical = with_share(typical, 1 - share_of_means);
  return agree && by_typical.margin_p_value < by_means.margin_p_value ? by_typical : by_means;
}

}  // namespace wavebench
