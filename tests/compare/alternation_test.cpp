#include "compare/alternation.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "compare/pair_launch.h"
#include "core/text.h"
#include "tests/compare/simulated_builds.h"

namespace wavebench {
namespace {

/// Programs whose calls move a clock. The machine runs at a third of its speed from `slow_from` on.
struct SimulatedPrograms {
  double now = 0;
  double slow_from = 1e9;
  std::string order{};
  std::array<std::int64_t, 2> timed_calls{};

  std::function<double()> clock() const {
    return [this] { return now; };
  }

  Ask program(std::size_t side, double call_seconds) {
    return [this, side, call_seconds](const ChildMessage& question) {
      const double pace = call_seconds * (now < slow_from ? 1 : 3);
      now += pace * (question.number(0) + question.number(1));
      order += "ab"[side];
      timed_calls.at(side) += static_cast<std::int64_t>(question.number(1));
      const std::string seconds = format_number(pace * question.number(1));
      return ChildMessage{"turn", {seconds, "0", seconds}};
    };
  }
};

TEST(Alternation, CancelsASlowPeriodThatBeginsHalfway) {
  SimulatedPrograms machine{.slow_from = 0.1};
  const auto times = alternate({machine.program(0, 1e-5), machine.program(1, 1.02e-5)},
                               {.turn_seconds = 0.001, .min_seconds = 0.1}, machine.clock(), 0);
  EXPECT_GT(times->seconds[0], 1.5e-5);
  EXPECT_NEAR(times->seconds[1] / times->seconds[0], 1.02, 0.011);
  EXPECT_NEAR(times->typical_log_ratio, std::log(1.02), 1e-9);
  EXPECT_EQ(machine.timed_calls[0], machine.timed_calls[1]);
  EXPECT_NEAR(static_cast<double>(machine.order.size()), 200, 5);
  EXPECT_THAT(machine.order, testing::MatchesRegex("(ab)+"));
}

TEST(Alternation, LetsTheSlowerProgramSetThePace) {
  SimulatedPrograms machine;
  const auto times = alternate({machine.program(0, 1e-6), machine.program(1, 10)}, {}, machine.clock(), 0);
  EXPECT_THAT(times->seconds, testing::ElementsAre(1e-6, 10));
  EXPECT_EQ(machine.order, "ab");
}

TEST(Alternation, GoesOnForAsLongAsSettingUpTook) {
  SimulatedPrograms machine;
  alternate({machine.program(0, 0.25), machine.program(1, 0.25)}, {}, machine.clock(), 2);
  EXPECT_EQ(machine.order, "abababab");
}

TEST(Alternation, GivesNoTimesIfAProgramEnds) {
  SimulatedPrograms machine;
  const Ask ended = [](const ChildMessage& /*question*/) { return std::nullopt; };
  EXPECT_EQ(alternate({machine.program(0, 1), ended}, {}, machine.clock(), 0), std::nullopt);
}

TEST(MeanCallSeconds, LeavesOutOnlyTheTimeThatOtherProgramsTook) {
  const auto with_fourth = [](Turn turn) {
    return mean_call_seconds({{10, 10, 0}, {10, 10, 0}, {10, 10, 0}, turn});
  };
  EXPECT_DOUBLE_EQ(with_fourth({10, 50, 40}), 1);  // It waited during a call,
  EXPECT_DOUBLE_EQ(with_fourth({10, 10, 40}), 1);  // or between two.
  EXPECT_DOUBLE_EQ(with_fourth({10, 50, 0}), 2);   // A rare slow call counts,
  EXPECT_DOUBLE_EQ(with_fourth({10, 90, 40}), 2);  // on a busy core too.
  EXPECT_DOUBLE_EQ(with_fourth({10, 6, 40}), 0.9);
}

TEST(MeanCallSeconds, KeepsTheWaitsOfAnEngineWithMoreThreadsThanCores) {
  EXPECT_DOUBLE_EQ(mean_call_seconds({{1, 4, 6}, {1, 4, 6}, {1, 4, 6}}), 4);
}

/// The verdict at a threshold of 1%, after at most 40 pairs of 100 turns, in which a call takes `seconds_of`.
/// Interrupts add a whole call's time to one in twenty, and a launch is lucky or not by 0.3%.
CaseComparison judged_in_turns(const std::function<double(bool is_new, int call)>& seconds_of,
                               std::uint64_t seed) {
  std::mt19937_64 random(seed);
  double now = 0;
  const auto side = [&](bool is_new) {
    return Contender{{"x"}, [&, is_new](const std::string& name, const Talk& talk) {
                       const double luck = 1 + 0.003 * static_cast<double>(random() % 1000) / 1000;
                       int call = 0;
                       talk([&](const ChildMessage& question) {
                         const double seconds = question.number(1) * luck *
                                                (seconds_of(is_new, ++call) + (random() % 20 == 0 ? 1 : 0));
                         return ChildMessage{"turn", {format_number(seconds), "0", format_number(seconds)}};
                       });
                       ++now;
                       return timed(name, 1);
                     }};
  };
  const TrialSettings settings{.budget_seconds = 80,
                               .seed = seed,
                               .clock = [&] { return now; },
                               .turns = TurnSettings{.min_seconds = 100}};
  return compare_in_pairs(side(false), side(true), {.threshold = 0.01}, settings).cases.at(0);
}

TEST(TrialInTurns, FindsASmallChangeInEveryCallThatInterruptsHideFromTheMeans) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const CaseComparison slower = judged_in_turns([](bool is_new, int) { return is_new ? 1.025 : 1; }, seed);
    EXPECT_EQ(slower.verdict, SpeedVerdict::slower) << seed;
    EXPECT_TRUE(slower.took_turns);
    EXPECT_NEAR(slower.ratio, 1.025, 0.01);
  }
  EXPECT_EQ(judged_in_turns([](bool is_new, int) { return is_new ? 1 : 1.025; }, 1).verdict,
            SpeedVerdict::faster);
}

TEST(TrialInTurns, CountsRareSlowCallsInFull) {
  const auto rare = [](bool is_new, int call) { return is_new && call % 50 == 0 ? 11.0 : 1.0; };
  const CaseComparison slower = judged_in_turns(rare, 1);
  EXPECT_EQ(slower.verdict, SpeedVerdict::slower);
  EXPECT_NEAR(slower.ratio, 1.19, 0.03);
  // The new build gives up 5% in every call to be rid of those, and is faster for it.
  const auto evened_out = [&](bool is_new, int call) { return is_new ? 1.05 : rare(true, call); };
  EXPECT_EQ(judged_in_turns(evened_out, 1).verdict, SpeedVerdict::faster);
}

class PairLaunch : public testing::Test {
 protected:
  /// By itself it reports 7 s, and in turns `call_seconds`. `finish` may change its results.
  Contender build(std::size_t side, double call_seconds,
                  const std::function<void(ResultFile&)>& finish = {}) {
    return {{"x"}, [=, this](const std::string& name, const Talk& talk) {
              ++alive;
              if (talk) talk(machine.program(side, call_seconds));
              ResultFile results = timed(name, 7);
              if (finish) finish(results);
              --alive;
              return results;
            }};
  }

  LaunchedPair launch(const Contender& first, const Contender& second) const {
    return launch_pair(first, second, "x", TurnSettings{}, machine.clock());
  }

  SimulatedPrograms machine;
  int alive = 0;
};

TEST_F(PairLaunch, GivesTheTimesOfTurnsOnlyToACaseThatPassedItsLastCheck) {
  const LaunchedPair pair =
      launch(build(0, 1), build(1, 2, [](ResultFile& file) { file.fail("x", "wrong"); }));
  EXPECT_EQ(pair.results[0].benchmarks.at(0).real_seconds, 1);
  EXPECT_THAT(pair.results[1].benchmarks, testing::IsEmpty());
  EXPECT_EQ(pair.results[1].failed.size(), 1);
}

TEST_F(PairLaunch, LaunchesApartACaseThatFitsInMemoryOnlyOnce) {
  const Contender large{{"x"}, [this](const std::string& name, const Talk& /*talk*/) {
                          ResultFile results = alive > 0 ? ResultFile{} : timed(name, 8);
                          results.skip(name, "no memory");
                          return results;
                        }};
  const LaunchedPair pair = launch(build(0, 1), large);
  EXPECT_EQ(pair.typical_log_ratio, std::nullopt);
  EXPECT_EQ(pair.results[0].benchmarks.at(0).real_seconds, 7);
  EXPECT_EQ(pair.results[1].benchmarks.at(0).real_seconds, 8);
}

}  // namespace
}  // namespace wavebench
