#include <gmock/gmock.h>

#include "compare/comparison.h"

namespace wavebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Launches that spread evenly over `spread` of the time.
struct Times {
  std::string name;
  double seconds = 1;
  int launches = 10;
  double spread = 0.01;
  double error_ratio = 0.01;
};

ResultFile file_of(const std::vector<Times>& cases) {
  ResultFile file;
  for (const Times& times : cases) {
    for (int launch = 0; launch < times.launches; ++launch) {
      file.benchmarks.push_back({.name = times.name,
                                 .launch = launch,
                                 .real_seconds = times.seconds * (1 + times.spread * launch / times.launches),
                                 .counters = {{"error_ratio", times.error_ratio}}});
    }
  }
  return file;
}

Comparison compared(const std::vector<Times>& base, const std::vector<Times>& next,
                    const CompareOptions& options = {}) {
  return compare(file_of(base), file_of(next), options);
}

std::string verdicts(const Comparison& comparison) {
  std::string text;
  for (const CaseComparison& item : comparison.cases)
    text += (text.empty() ? "" : " ") + to_string(item.verdict);
  return text;
}

TEST(FileComparison, SaysWhenOnlyTheMachineWasJudged) {
  const std::string remark = "But only limit/ cases were decided.";
  EXPECT_TRUE(headline(compared({{"limit/a"}, {"b", 1, 1}}, {{"limit/a"}, {"b", 2, 1}})).ends_with(remark));
  EXPECT_FALSE(headline(compared({{"limit/a"}, {"b"}}, {{"limit/a"}, {"b"}})).ends_with(remark));
}

TEST(FileComparison, NeedsBothSignificanceAndTheThreshold) {
  const std::vector<Times> base{{"a"}, {"b"}, {"c"}, {"d", 1, 10, 1}};
  const std::vector<Times> next{{"a", 1.1}, {"b", 0.9}, {"c", 1.03}, {"d", 1.1, 10, 1}};
  const Comparison comparison = compared(base, next);
  EXPECT_EQ(verdicts(comparison), "slower faster unchanged inconclusive");
  EXPECT_NEAR(comparison.cases[0].ratio, 1.1, 1e-9);
  EXPECT_EQ(headline(comparison), "Failed: 1 case slower.");
  EXPECT_EQ(verdicts(compared(base, next, {.threshold = 0.02})), "slower faster slower inconclusive");
  EXPECT_EQ(outcome(compared(base, next, {.threshold = 0.2})), GateOutcome::passed);
  EXPECT_EQ(outcome(compared(base, next, {.threshold = 0.2, .fail_on_inconclusive = true})),
            GateOutcome::undecided);
}

TEST(FileComparison, MustShowThatAChangeIsBeyondTheThreshold) {
  const CaseComparison item = compared({{"a", 1, 10, 0.04}}, {{"a", 1.055, 10, 0.04}}).cases.at(0);
  EXPECT_LT(item.p_value, 1e-4);
  EXPECT_EQ(item.reason, "rose, but not clearly beyond the threshold");
}

TEST(FileComparison, TakesACasesThresholdFromTheLastRuleThatMatches) {
  const CompareOptions options{.rules = {{CaseFilter("a|b"), "", 0.2}, {CaseFilter("b"), "", 0.01}}};
  EXPECT_EQ(verdicts(compared({{"a"}, {"b"}, {"c"}}, {{"a", 1.1}, {"b", 1.03}, {"c", 1.03}}, options)),
            "unchanged slower unchanged");
}

TEST(FileComparison, AHundredCasesNeedEightSamplesASide) {
  for (const int launches : {1, 3, 7, 8}) {
    std::vector<Times> base(100, {.name = "", .launches = launches});
    for (std::size_t i = 0; i < base.size(); ++i) base[i].name = std::to_string(i);
    std::vector<Times> next = base;
    next[0].seconds = 2;
    const Comparison comparison = compared(base, next);
    EXPECT_EQ(outcome(comparison), launches < 8 ? GateOutcome::undecided : GateOutcome::failed);
    EXPECT_EQ(comparison.cases[1].verdict,
              launches < 8 ? SpeedVerdict::inconclusive : SpeedVerdict::unchanged);
    EXPECT_EQ(comparison.cases[1].samples_needed, launches < 8 ? 8 : 0);
  }
}

TEST(FileComparison, TakesALaunchsRepetitionsForOneSample) {
  ResultFile next = file_of({{"a", 2}});
  for (Entry& entry : next.benchmarks) entry.repetition = std::exchange(entry.launch, 0);
  const Comparison comparison = compare(file_of({{"a"}}), next);
  EXPECT_EQ(comparison.cases.at(0).new_samples, 1);
  EXPECT_EQ(verdicts(comparison), "inconclusive");
  EXPECT_THAT(comparison.advice, ElementsAre(HasSubstr("--launches")));
}

TEST(FileComparison, BlamesTheMachineOnlyForWhatItCouldExplain) {
  const std::vector<Times> base{{"limit/fma"}, {"limit/write"}, {"a"}, {"b"}, {"c"}};
  const std::vector<Times> next{{"limit/fma"}, {"limit/write", 1.3}, {"a", 1.32}, {"b", 1.1}, {"c", 2}};
  const Comparison comparison = compared(base, next);
  EXPECT_EQ(verdicts(comparison), "unchanged inconclusive inconclusive inconclusive slower");
  EXPECT_THAT(comparison.advice, ElementsAre(HasSubstr("--ab")));
  EXPECT_EQ(verdicts(compared(next, base)), "unchanged inconclusive inconclusive inconclusive faster");
  EXPECT_EQ(verdicts(compare(file_of(base), file_of(next), {}, CaseFilter("^a"))), "inconclusive");
  // A machine that became faster explains no slowdown.
  EXPECT_EQ(verdicts(compared({{"limit/a"}, {"a"}}, {{"limit/a", 0.5}, {"a", 1.1}})), "inconclusive slower");
}

TEST(FileComparison, AGrossChangeNeedsNoStatistics) {
  const std::vector<Times> base{{"a", 1, 1}, {"b", 1, 1}, {"c", 1, 1}, {"d", 1, 2, 4}, {"zero", 0, 1}};
  const std::vector<Times> next{{"a", 3.1, 1}, {"b", 0.3, 1}, {"c", 3, 1}, {"d", 8, 2}, {"zero", 1, 1}};
  const Comparison comparison = compared(base, next);
  EXPECT_EQ(verdicts(comparison), "slower faster inconclusive inconclusive inconclusive");
  EXPECT_TRUE(comparison.cases[0].gross);
  EXPECT_EQ(comparison.cases[0].samples_needed, 0);
  EXPECT_THAT(comparison.advice, ElementsAre(HasSubstr("wavebench history")));
  EXPECT_EQ(headline(compared(base, next, {.max_ratio = 2})), "Failed: 3 cases slower.");
  EXPECT_EQ(outcome(compared(base, next, {.max_ratio = std::nullopt})), GateOutcome::undecided);
  EXPECT_EQ(headline(compared(base, next, {.threshold = 2.2})),
            "Passed: no regression found in 5 cases (1 faster, 4 inconclusive). 4 of 5 left undecided, with "
            "changes of up to +363%.");
}

TEST(FileComparison, AGrosslySlowerMachineExcusesOnlyItsOwnShare) {
  const std::vector<Times> base{{"limit/a", 1, 1}, {"a", 1, 1}, {"b", 1, 1}};
  EXPECT_EQ(verdicts(compared(base, {{"limit/a", 4, 1}, {"a", 5, 1}, {"b", 13, 1}})),
            "inconclusive inconclusive slower");
  EXPECT_EQ(verdicts(compared(base, {{"limit/a", 1.5, 1}, {"a", 3.5, 1}})), "inconclusive slower");
  EXPECT_EQ(verdicts(compared(base, {{"limit/a", 2.9, 1}, {"a", 3.1, 1}, {"b", 9, 1}})),
            "inconclusive inconclusive slower");
}

TEST(FileComparison, AnotherProjectsFunctionNamedLimitIsNoFloor) {
  EXPECT_EQ(
      verdicts(compared({{"limit/100"}, {"limit"}, {"b"}}, {{"limit/100", 100}, {"limit", 9}, {"b", 2}})),
      "slower slower slower");
}

TEST(FileComparison, APassNamesTheLargestUndecidedRise) {
  EXPECT_THAT(headline(compared({{"a", 1, 1}, {"b", 5, 1}}, {{"a", 2.9, 1}, {"b", 1, 1}})),
              HasSubstr("1 of 2 left undecided, with changes of up to +190%."));
}

TEST(FileComparison, JudgesAggregatesByTheirMoments) {
  const auto aggregates = [](double mean, double deviation, std::int64_t count) {
    return ResultFile{
        .benchmarks = {{.name = "a", .real_seconds = mean, .summary = SampleSummary{count, deviation}}}};
  };
  // From SciPy's ttest_ind_from_stats(1, 0.02, 10, 1.03, 0.05, 6, equal_var=False).
  EXPECT_NEAR(compare(aggregates(1, 0.02, 10), aggregates(1.03, 0.05, 6)).cases.at(0).p_value, 0.2101415617,
              1e-9);
  const ResultFile base = aggregates(1, 0.01, 10);
  EXPECT_EQ(verdicts(compare(base, aggregates(1.1, 0.01, 10))), "slower");
  EXPECT_EQ(verdicts(compare(base, aggregates(1.03, 0.01, 10))), "unchanged");
  EXPECT_EQ(verdicts(compare(base, aggregates(1.055, 0.01, 10))), "inconclusive");
  EXPECT_EQ(verdicts(compare(base, aggregates(1.1, 0.5, 10))), "inconclusive");
  EXPECT_EQ(verdicts(compare(aggregates(1, 0, 3), aggregates(0.9, 0, 3))), "faster");
  EXPECT_EQ(verdicts(compare(aggregates(1e-300, 1e300, 2), aggregates(1e300, 1e300, 2))), "inconclusive");
  EXPECT_EQ(verdicts(compare(base, file_of({{"a", 1.1, 3}}))), "slower");
  EXPECT_EQ(verdicts(compare(file_of({{"a", 1.1, 3}}), base)), "faster");
  EXPECT_EQ(compare(base, file_of({{"a", 2, 1}})).cases.at(0).samples_needed, 2);
  EXPECT_TRUE(compare(base, aggregates(100, 30, 2)).cases.at(0).gross);
}

TEST(FileComparison, NeverGatesOnOversubscribedOrZeroTimes) {
  ResultFile next = file_of({{"mpi/a", 100}, {"b"}});
  next.benchmarks[0].labels["oversubscribed"] = "true";
  const Comparison comparison = compare(file_of({{"mpi/a"}, {"b"}}), next, {.fail_on_inconclusive = true});
  EXPECT_EQ(verdicts(comparison), "inconclusive unchanged");
  EXPECT_EQ(outcome(comparison), GateOutcome::passed);
  EXPECT_EQ(compared({{"a", 0}}, {{"a"}}).cases.at(0).reason, "a time is zero");
}

TEST(FileComparison, FailsOnAnErrorThatGrewTenfoldToAboveATenth) {
  const auto outcome_of = [](double before, double now) {
    return outcome(compared({{.name = "a", .error_ratio = before}}, {{.name = "a", .error_ratio = now}}));
  };
  EXPECT_EQ(outcome_of(0.07, 0.7), GateOutcome::failed);
  EXPECT_EQ(outcome_of(0, 0.11), GateOutcome::failed);
  EXPECT_EQ(outcome_of(0.001, 0.1), GateOutcome::passed);
  EXPECT_EQ(outcome_of(0.05, 0.49), GateOutcome::passed);
}

TEST(FileComparison, ListsWhatCameWentAndFailed) {
  ResultFile base = file_of({{"same"}, {"gone"}, {"skips"}});
  base.failed = {{"broken", "x"}, {"mended", "x"}};
  base.skipped = {{"gpu", "x"}, {"forgotten", "x"}};
  ResultFile next = file_of({{"same"}, {"new"}, {"mended"}});
  next.failed = {{"broken", "y"}};
  next.skipped = {{"gpu", "x"}, {"skips", "y"}};
  const Comparison comparison = compare(base, next);
  EXPECT_THAT(comparison.added, ElementsAre("new", "mended"));
  EXPECT_THAT(comparison.missing, ElementsAre("gone"));
  EXPECT_TRUE(comparison.newly_skipped == (std::vector<UntimedCase>{{"skips", "y"}}));
  EXPECT_TRUE(comparison.still_failed == next.failed);
  EXPECT_EQ(outcome(comparison), GateOutcome::passed);
  EXPECT_EQ(headline(compare(base, next, {.fail_on_missing = true})),
            "Failed: 1 case missing, 1 case newly skipped.");
  next.fail("same", "wrong");
  next.fail("new", "wrong");
  EXPECT_EQ(headline(compare(base, next)), "Failed: 2 cases newly failed.");
  EXPECT_EQ(headline(compared({{"a"}}, {{"b"}})), "Undecided: the two sides have no timed case in common.");
}

}  // namespace
}  // namespace wavebench
