#include "compare/history.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "compare/history_output.h"

namespace wavebench {
namespace {

using Shape = std::function<double(int)>;
using Starts = std::vector<std::size_t>;

// Made from the generator's bits, so that every standard library gives the same series.
class HistoryNoise {
 public:
  double uniform() { return (static_cast<double>(bits_()) + 0.5) * 0x1p-32; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  // 2% of Student's t with 3 degrees of freedom, and 3% outliers of 1.2 to 3 times.
  double harsh() {
    double squares = 0;
    for (int i = 0; i < 3; ++i) squares += std::pow(normal(), 2);
    const double factor = std::exp(0.02 * normal() / std::sqrt(squares / 3));
    return uniform() < 0.03 ? factor * (1.2 + 1.8 * uniform()) : factor;
  }

 private:
  std::mt19937 bits_{1};
};

// A time of 0 leaves the case out of that file.
Timeline timeline_of(int files, int cases, const std::function<double(int file, int item)>& time) {
  Timeline timeline;
  for (int file = 0; file < files; ++file) {
    timeline.files.push_back({std::to_string(file) + ".json", "r" + std::to_string(file)});
    for (int item = 0; item < cases; ++item) {
      if (const double seconds = time(file, item); seconds > 0)
        timeline.cases[std::to_string(item)].readings.push_back(
            {static_cast<std::size_t>(file), seconds, seconds, seconds});
    }
  }
  return timeline;
}

// Case "0" has the shape, and four others are flat.
History history_of(int files, double noise, const Shape& shape, const HistoryOptions& options = {}) {
  HistoryNoise random;
  const auto time = [&](int file, int item) {
    return (item == 0 ? shape(file) : 1) * std::exp(noise * random.normal());
  };
  return analyse_history(timeline_of(files, 5, time), options);
}

Shape step_at(int first, double ratio = 1.2) {
  return [=](int file) { return file >= first ? ratio : 1; };
}

Starts starts_of(const std::vector<LevelChange>& changes) {
  Starts starts;
  for (const LevelChange& change : changes) starts.push_back(change.first.index);
  return starts;
}

TEST(History, AnOldStepIsNamedButFailsOnlyOnRequest) {
  for (const double noise : {0.0, 0.02}) {
    const History history = history_of(30, noise, step_at(16));
    ASSERT_EQ(starts_of(history.changes), Starts{16});
    EXPECT_NEAR(history.changes[0].ratio, 1.2, noise + 1e-9);
    EXPECT_FALSE(history.changes[0].is_drift());
    EXPECT_FALSE(history.fails());
    EXPECT_NE(headline(history).find("at r16"), std::string::npos);
    EXPECT_TRUE(history_of(30, noise, step_at(16), {.fail_on_step = true}).fails());
  }
}

TEST(History, FindsStepsInShortHistoriesAndNearTheEnds) {
  for (const auto& [files, first] :
       {std::pair{5, 3}, {6, 3}, {10, 5}, {30, 2}, {30, 28}, {100, 3}, {100, 97}}) {
    EXPECT_EQ(starts_of(history_of(files, 0.005, step_at(first)).changes),
              Starts{static_cast<std::size_t>(first)})
        << files;
  }
}

TEST(History, FindsSeveralStepsAndSmallOnes) {
  const History history = history_of(60, 0.005, [](int file) {
    return step_at(10)(file) * step_at(20)(file) * step_at(35, 0.5)(file) * step_at(48, 1.03)(file);
  });
  EXPECT_EQ(starts_of(history.changes), (Starts{10, 20, 35, 48}));
  EXPECT_TRUE(history.lasting_slowdowns().empty());
}

TEST(History, ADriftIsOneChange) {
  for (const double noise : {0.0, 0.003, 0.02}) {
    for (const double rise : {0.3, 2.0}) {
      const History history = history_of(100, noise, [&](int file) { return 1 + rise * file / 99; });
      ASSERT_EQ(history.changes.size(), 1U) << noise << ' ' << rise;
      EXPECT_TRUE(history.changes[0].is_drift());
      EXPECT_NEAR(history.changes[0].ratio / (1 + rise), 1, 0.03);
      EXPECT_TRUE(history.fails());
    }
    const History ended =
        history_of(100, noise, [](int file) { return 1 + 0.01 * std::clamp(file - 30, 0, 30); });
    ASSERT_EQ(ended.changes.size(), 1U);
    EXPECT_NEAR(static_cast<double>(ended.changes[0].first.index), 31, 4);
    EXPECT_NEAR(static_cast<double>(ended.changes[0].last.index), 60, 4);
    EXPECT_FALSE(ended.fails());
  }
}

TEST(History, AStepWithinADriftKeepsItsCommit) {
  const History history =
      history_of(100, 0.003, [](int file) { return (1 + 0.002 * file) * step_at(50)(file); });
  ASSERT_EQ(history.changes.size(), 3U);
  EXPECT_EQ(describe_place(history.changes[1]), "at r50");
}

TEST(History, IgnoresOutliersAndBusyFiles) {
  for (const double noise : {0.0, 0.01}) {
    const History lone =
        history_of(30, noise, [](int file) { return file == 0 || file / 2 == 5 || file == 28 ? 3 : 1; });
    EXPECT_TRUE(lone.changes.empty() && !lone.fails());
    const History beside = history_of(30, noise, [](int file) { return file == 15 ? 2 : step_at(16)(file); });
    EXPECT_EQ(starts_of(beside.changes), Starts{16});
  }
  const History busy =
      analyse_history(timeline_of(20, 10, [](int file, int) { return file == 12 ? 1.5 : 1; }));
  EXPECT_TRUE(busy.changes.empty() && !busy.fails());
}

TEST(History, ARunOfScatteredOutliersHidesNoSmallStep) {
  const History history = history_of(60, 0.01, [](int file) {
    return file >= 10 && file < 14 ? std::array{1.3, 2.9, 1.6, 2.2}.at(file - 10) : step_at(40, 1.1)(file);
  });
  EXPECT_EQ(starts_of(history.changes), Starts{40});
}

TEST(History, ACoarseClockMakesNoSteps) {
  HistoryNoise random;
  const History history = analyse_history(timeline_of(60, 20, [&](int file, int item) {
    return std::round((10 + 0.05 * item + 0.2 * random.normal()) * (item == 0 ? step_at(30, 1.3)(file) : 1));
  }));
  EXPECT_EQ(starts_of(history.changes), Starts{30});
}

TEST(History, FailsUntilASlowdownHasLastedFourFiles) {
  for (const int files : {5, 10, 30}) {
    for (const int length : {1, 2, 3}) {
      EXPECT_EQ(starts_of(history_of(files, 0.005, step_at(files - length)).slower),
                Starts{static_cast<std::size_t>(files - length)});
      EXPECT_FALSE(history_of(files, 0.005, step_at(files - length, 0.7)).fails());
    }
  }
  EXPECT_TRUE(history_of(3, 0.005, step_at(2)).fails());
  EXPECT_TRUE(history_of(30, 0.005, step_at(29)).changes.empty());
  EXPECT_FALSE(history_of(30, 0.005, step_at(26)).fails());
  EXPECT_FALSE(history_of(30, 0.005, step_at(29), {.threshold = 0.25}).fails());
}

TEST(History, TheNewestIsHeldAgainstTheLastStableLevel) {
  for (const int undone : {20, 28, 29}) {
    EXPECT_FALSE(
        history_of(30, 0.005, [&](int file) { return file < undone ? step_at(10)(file) : 1; }).fails());
  }
  EXPECT_TRUE(
      history_of(30, 0.005, [](int file) { return file < 29 ? step_at(10, 0.5)(file) : 0.7; }).fails());
}

TEST(History, ASlowNewestFileCountsUnlessOutliersLikeItAreCommon) {
  EXPECT_TRUE(history_of(30, 0.01, [](int file) { return file == 9 ? 2 : step_at(29)(file); }).fails());
  const auto flaky = [](int file) { return file % 5 == 4 ? 2 : 1; };
  const History usual = history_of(30, 0.01, flaky);
  EXPECT_FALSE(usual.fails());
  EXPECT_EQ(starts_of(usual.suspects), Starts{29});
  const History other = analyse_history(timeline_of(
      30, 2, [&](int file, int item) { return item == 0 ? flaky(file + 2) : step_at(29)(file); }));
  ASSERT_EQ(other.slower.size(), 1U);
  EXPECT_EQ(other.slower[0].name, "1");
}

TEST(History, TwoSingleSamplesShowOnlyAGrossChange) {
  EXPECT_EQ(history_of(2, 0, step_at(1, 2)).undecided.size(), 5U);
  EXPECT_FALSE(history_of(2, 0, step_at(1, 2)).fails());
  EXPECT_TRUE(history_of(2, 0, step_at(1, 4)).fails());
  EXPECT_FALSE(history_of(2, 0, step_at(1, 4), {.max_ratio = std::nullopt}).fails());
}

TEST(History, ALimitCaseThatSlowedAsMuchExcusesTheOthers) {
  for (const double ratio : {1.3, 2.0}) {
    Timeline timeline =
        timeline_of(10, 2, [&](int file, int item) { return step_at(9, item == 0 ? ratio : 1.3)(file); });
    timeline.cases["limit/fma"] = {timeline.cases["1"].readings, false};
    EXPECT_EQ(analyse_history(timeline).slower.size(), ratio == 2.0 ? 1U : 0U);
  }
}

TEST(History, CasesMayComeAndGo) {
  const History history = analyse_history(timeline_of(30, 4, [](int file, int item) {
    const bool is_absent = item == 0 ? file / 2 == 8 : (item == 1 ? file == 29 : item == 2 && file < 29);
    return is_absent ? 0 : step_at(16)(file);
  }));
  ASSERT_EQ(starts_of(history.changes), (Starts{16, 16, 18}));
  EXPECT_EQ(history.changes[2].previous.commit, "r15");
  EXPECT_EQ(history.missing, std::vector<std::string>{"1"});
  EXPECT_EQ(history.undecided, std::vector<std::string>{"2"});
  EXPECT_EQ(history.lasting_slowdowns().size(), 2U);
}

// Runs of equal times, as {time, files}.
History history_of_runs(const std::vector<std::pair<double, int>>& runs, const HistoryOptions& options = {}) {
  std::vector<double> times;
  for (const auto& [time, files] : runs) times.insert(times.end(), static_cast<std::size_t>(files), time);
  return history_of(
      static_cast<int>(times.size()), 0, [&](int file) { return times.at(static_cast<std::size_t>(file)); },
      options);
}

TEST(History, ASlowdownJustAfterTheFirstFileKeepsItsCommitAndSize) {
  for (const double ratio : {1.5, 100.0}) {
    for (const int files : {3, 4}) {
      const History history = history_of(files, 0.005, step_at(1, ratio));
      ASSERT_EQ(starts_of(history.slower), Starts{1}) << ratio << ' ' << files;
      EXPECT_NEAR(history.slower[0].ratio / ratio, 1, 0.03);
    }
    EXPECT_FALSE(history_of(5, 0.005, step_at(1, ratio)).fails());
  }
  for (const int files : {5, 6, 30}) {
    const History history = history_of(files, 0.02, step_at(1, 100), {.fail_on_step = true});
    EXPECT_EQ(starts_of(history.changes), Starts{1});
    EXPECT_TRUE(history.fails());
  }
  EXPECT_TRUE(history_of(30, 0.02, step_at(1, 1.5)).changes.empty());
  EXPECT_FALSE(history_of_runs({{100, 1}, {1, 1}, {100, 1}}).fails());
}

TEST(History, GettingFasterAfterAnOldStepDoesNotFail) {
  const auto recovering = [](int file) { return file < 10 ? 1 : 1.4 * std::pow(0.99, file - 10); };
  for (const double noise : {0.0, 0.003, 0.02}) {
    for (int files = 14; files <= 30; ++files)
      EXPECT_FALSE(history_of(files, noise, recovering).fails()) << noise << ' ' << files;
    const History again =
        history_of(30, noise, [&](int file) { return recovering(file) * step_at(29, 1.3)(file); });
    EXPECT_EQ(starts_of(again.slower), Starts{29}) << noise;
  }
  EXPECT_FALSE(history_of_runs({{10, 10}, {30, 3}, {20, 3}, {14, 3}}).fails());
}

TEST(History, ASteepDriftIsFollowedToTheNewestFile) {
  const History history = history_of(16, 0.02, [](int file) { return std::pow(1.2, std::max(0, file - 9)); });
  ASSERT_EQ(history.slower.size(), 1U);
  EXPECT_EQ(describe_place(history.slower[0]), "from r10 to r15");
  EXPECT_NEAR(history.slower[0].ratio, 3, 0.15);
}

TEST(History, TheHeadlineSaysWhereTheCaseIsNow) {
  const auto expect = [](const std::vector<std::pair<double, int>>& runs, const std::string& start) {
    EXPECT_EQ(headline(history_of_runs(runs)).substr(0, start.size()), start);
  };
  expect({{10, 10}, {15, 10}, {13, 10}},
         "An earlier slowdown remains. 0: +50.0% at r10 (now +30.0% with later changes). The newest file "
         "adds none.");
  expect({{10, 10}, {10.3, 10}, {10.6, 10}, {10.9, 10}},
         "An earlier slowdown remains. 0: +3.0% at r10 (now +9.0% with later changes). The newest");
  expect({{10, 20}, {12, 2}, {19, 1}},
         "Failed: the newest file is slower. 0: +20.0% at r20 (the newest file has 19.0 s, +90.0%).");
  expect({{10, 20}, {15, 3}, {10, 1}},
         "A slowdown seems undone, which the next file has to confirm. 0: +50.0% at r20 (the newest file is "
         "back at 10.0 s).");
  expect({{10, 5}, {20, 1}, {10, 5}, {15, 1}, {10, 5}, {15, 1}},
         "Slow in the newest file, but not confirmed. 0: +50.0% at r17. No other slowdown");
}

TEST(History, TheCommitThatUndoesASlowdownPasses) {
  EXPECT_FALSE(history_of_runs({{10, 20}, {20, 3}, {10, 1}}, {.fail_on_step = true}).fails());
  EXPECT_TRUE(history_of_runs({{10, 20}, {20, 5}, {12, 1}}, {.fail_on_step = true}).fails());
}

TEST(History, OneEarlierOutlierHidesNoSlowdownFromEightFilesOn) {
  EXPECT_TRUE(history_of_runs({{10, 5}, {1000, 1}, {10, 6}, {1000, 1}}).fails());
  EXPECT_TRUE(history_of_runs({{10, 3}, {20, 1}, {10, 3}, {20, 1}}).fails());
  EXPECT_FALSE(history_of_runs({{10, 3}, {20, 1}, {10, 2}, {20, 1}}).fails());
}

TEST(History, ALimitCaseThatSteppedTooIsNamed) {
  Timeline timeline = timeline_of(30, 2, [](int file, int item) { return step_at(16 + 5 * item)(file); });
  timeline.cases["limit/write"] = {timeline.cases["0"].readings, false};
  const History history = analyse_history(timeline);
  ASSERT_EQ(history.changes.size(), 3U);
  EXPECT_EQ(describe_notes(history, history.changes[0]),
            "limit/write moved with it, so the machine may be the cause");
  EXPECT_EQ(describe_notes(history, history.changes[2]), "");
}

TEST(HistorySimulation, PlacesStepsAndRaisesFewAlarmsInHarshNoise) {
  HistoryNoise random;
  int reported = 0;
  int failed = 0;
  for (int run = 0; run < 20; ++run) {
    const History flat = analyse_history(timeline_of(100, 50, [&](int, int) { return random.harsh(); }));
    reported += flat.changes.empty() ? 0 : 1;
    failed += flat.fails() ? 1 : 0;
  }
  EXPECT_LE(reported, 1);
  EXPECT_LE(failed, 1);

  const auto first = [](int item) { return 10 + item % 81; };
  const History stepped = analyse_history(timeline_of(
      100, 300, [&](int file, int item) { return step_at(first(item), 1.1)(file) * random.harsh(); }));
  const auto is_placed = [&](const LevelChange& change) {
    return std::abs(static_cast<int>(change.first.index) - first(std::stoi(change.name))) <= 1;
  };
  EXPECT_GE(std::ranges::count_if(stepped.changes, is_placed), 285);
  EXPECT_LE(stepped.changes.size(), 301U);

  const auto all_slower = [&](int file, int) { return step_at(99)(file) * random.harsh(); };
  EXPECT_TRUE(analyse_history(timeline_of(100, 100, all_slower)).fails());
}

}  // namespace
}  // namespace wavebench
