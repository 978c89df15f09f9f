#include "compare/alternation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

namespace wavebench {
namespace {

// As in a round that is timed alone: inputs and checks can take far longer than a call that does next to
// nothing.
constexpr double most_wall_per_min_time = 5;
constexpr double most_calls_in_a_turn = 1e9;

std::optional<Turn> take_turn(const Ask& program, std::int64_t warming, std::int64_t calls) {
  const std::optional<ChildMessage> answer =
      program({"turn", {std::to_string(warming), std::to_string(calls)}});
  if (!answer) return std::nullopt;
  return Turn{calls, answer->number(0), answer->number(1)};
}

/// A program's turns so far, and its least times for a call, which no stall of the machine can raise.
struct Player {
  std::vector<Turn> turns{};
  double timed_pace = std::numeric_limits<double>::infinity();
  double wall_pace = std::numeric_limits<double>::infinity();
};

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

std::optional<std::array<double, 2>> alternate(const std::array<Ask, 2>& programs,
                                               const TurnSettings& settings,
                                               const std::function<double()>& clock, double setup_seconds) {
  const double earliest_end = clock() + setup_seconds;
  std::array<Player, 2> players;
  double calls_made = 0;
  for (std::int64_t calls = 1;;) {
    // The other program has just had the caches. A call that fills a turn is too long to repeat for that.
    const std::int64_t warming = calls > 1 ? 1 : 0;
    for (std::size_t side = 0; side < players.size(); ++side) {
      const double start = clock();
      const std::optional<Turn> turn = take_turn(programs.at(side), warming, calls);
      if (!turn) return std::nullopt;
      Player& player = players.at(side);
      if (player.turns.size() == 1 && player.turns[0].calls < calls) player.turns.clear();  // It was cold.
      player.turns.push_back(*turn);
      player.timed_pace = std::min(player.timed_pace, turn->seconds / static_cast<double>(calls));
      player.wall_pace = std::min(player.wall_pace, (clock() - start) / static_cast<double>(warming + calls));
    }
    calls_made += static_cast<double>(calls);
    const double wall_pace = std::max(players[0].wall_pace, players[1].wall_pace);
    const double pace =
        std::max({players[0].timed_pace, players[1].timed_pace, wall_pace / most_wall_per_min_time});
    if (calls_made * pace >= settings.min_seconds && clock() >= earliest_end) break;
    calls = std::llround(std::clamp(settings.turn_seconds / wall_pace, 1.0, most_calls_in_a_turn));
  }
  return std::array{mean_call_seconds(players[0].turns), mean_call_seconds(players[1].turns)};
}

}  // namespace wavebench
