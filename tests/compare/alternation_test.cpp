#include "compare/alternation.h"

#include <gmock/gmock.h>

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
      return ChildMessage{"turn", {format_number(pace * question.number(1)), "0"}};
    };
  }
};

TEST(Alternation, CancelsASlowPeriodThatBeginsHalfway) {
  SimulatedPrograms machine{.slow_from = 0.1};
  const auto seconds = alternate({machine.program(0, 1e-5), machine.program(1, 1.02e-5)},
                                 {.min_seconds = 0.1}, machine.clock(), 0);
  EXPECT_GT(seconds->at(0), 1.5e-5);
  EXPECT_NEAR(seconds->at(1) / seconds->at(0), 1.02, 0.011);
  EXPECT_EQ(machine.timed_calls[0], machine.timed_calls[1]);
  EXPECT_NEAR(static_cast<double>(machine.order.size()), 200, 5);
  EXPECT_THAT(machine.order, testing::MatchesRegex("(ab)+"));
}

TEST(Alternation, LetsTheSlowerProgramSetThePace) {
  SimulatedPrograms machine;
  const auto seconds = alternate({machine.program(0, 1e-6), machine.program(1, 10)}, {}, machine.clock(), 0);
  EXPECT_THAT(*seconds, testing::ElementsAre(1e-6, 10));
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
                          return alive > 0 ? ResultFile{.skipped = {{name, "no memory"}}} : timed(name, 8);
                        }};
  const LaunchedPair pair = launch(build(0, 1), large);
  EXPECT_FALSE(pair.took_turns);
  EXPECT_EQ(pair.results[0].benchmarks.at(0).real_seconds, 7);
  EXPECT_EQ(pair.results[1].benchmarks.at(0).real_seconds, 8);
}

}  // namespace
}  // namespace wavebench
