#include <gmock/gmock.h>

#include <cmath>

#include "tests/compare/simulated_builds.h"

namespace wavebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(PairedTrial, CancelsADriftAndAnAdvantageOfGoingFirst) {
  std::string order;
  SimulatedBuilds builds{{"same", "slow"}, [&](bool is_new, const std::string& name) {
                           if (name == "slow") order += is_new ? 'n' : 'b';
                           return timed(name,
                                        std::pow(1.02, builds.now) * (is_new && name == "slow" ? 1.1 : 1));
                         }};
  const Comparison comparison = builds.compare(std::nullopt);
  EXPECT_EQ(comparison.cases.at(0).verdict, SpeedVerdict::unchanged);
  EXPECT_EQ(comparison.cases.at(1).verdict, SpeedVerdict::slower);
  EXPECT_NEAR(comparison.cases.at(1).ratio, 1.1, 1e-9);

  ASSERT_EQ(order.size(), 20);
  int new_first = 0;
  for (std::size_t i = 0; i < order.size(); i += 2) {
    EXPECT_NE(order[i], order[i + 1]);
    new_first += order[i] == 'n' ? 1 : 0;
  }
  EXPECT_EQ(new_first, 5);
}

TEST(PairedTrial, SpendsTheRestOfTheBudgetOnlyOnUndecidedCases) {
  SimulatedBuilds builds{{"steady", "wild", "crowded"}, [&](bool, const std::string& name) {
                           ResultFile file = timed(
                               name, name == "wild" ? std::exp(3 * std::sin(builds.now * builds.now)) : 1);
                           if (name == "crowded") file.benchmarks[0].labels["oversubscribed"] = "true";
                           return file;
                         }};
  const Comparison comparison = builds.compare(300.25);
  EXPECT_LE(builds.now, 300);
  EXPECT_EQ(comparison.cases.at(0).new_samples, 10);
  EXPECT_EQ(comparison.cases.at(1).new_samples, 139);
  EXPECT_EQ(comparison.cases.at(1).verdict, SpeedVerdict::inconclusive);
  EXPECT_EQ(comparison.cases.at(2).new_samples, 1);
  EXPECT_FALSE(comparison.cases.at(2).gated);
  EXPECT_THAT(comparison.advice, ElementsAre(HasSubstr("raise --budget above 301 s")));
}

TEST(PairedTrial, GivesNoVerdictThatTheBudgetCannotPayFor) {
  SimulatedBuilds builds{{"a", "b"}, [](bool, const std::string& name) { return timed(name, 1); }};
  const Comparison comparison = builds.compare(30);
  EXPECT_LE(builds.now, 30);
  EXPECT_EQ(comparison.cases.at(0).verdict, SpeedVerdict::unchanged);
  EXPECT_EQ(comparison.cases.at(1).verdict, SpeedVerdict::inconclusive);
  EXPECT_EQ(comparison.cases.at(1).samples_needed, 10);
  EXPECT_THAT(comparison.advice, ElementsAre(HasSubstr("10 pairs of every case take about 40 s")));
  EXPECT_EQ(outcome(builds.compare(1)), GateOutcome::undecided);
}

TEST(PairedTrial, SparesAVerySlowCaseItsPairs) {
  SimulatedBuilds builds{
      {"a"}, [](bool is_new, const std::string& name) { return timed(name, is_new ? 10 : 0.101); }};
  for (const auto& [budget, pairs] : {std::pair{1000, 3}, {1, 2}}) {
    const CaseComparison item = builds.compare(budget).cases.at(0);
    EXPECT_EQ(item.verdict, SpeedVerdict::slower);
    EXPECT_TRUE(item.gross);
    EXPECT_EQ(item.new_samples, pairs);
  }
  EXPECT_EQ(builds.compare(std::nullopt, {.max_ratio = std::nullopt}).cases.at(0).new_samples, 10);
}

TEST(PairedTrial, TakesAStalledFirstPairForNoChange) {
  SimulatedBuilds builds{{"a"}, [&](bool is_new, const std::string& name) {
                           return timed(name, is_new && builds.now <= 2 ? 50 : 1);
                         }};
  EXPECT_EQ(outcome(builds.compare(1)), GateOutcome::undecided);
  builds.now = 0;
  EXPECT_EQ(builds.compare(100).cases.at(0).verdict, SpeedVerdict::unchanged);
}

TEST(PairedTrial, NoticesAnotherMpiLibrary) {
  SimulatedBuilds builds{{"a"}, [](bool is_new, const std::string& name) {
                           ResultFile file = timed(name, 1);
                           file.context["mpi_library"] = std::string(is_new ? "Open MPI" : "MPICH");
                           return file;
                         }};
  EXPECT_EQ(builds.compare(std::nullopt).differences.at(0).new_value, "Open MPI");
}

TEST(PairedTrial, CountsEachSidesThrottledLaunches) {
  int new_launches = 0;
  SimulatedBuilds builds{{"hot"}, [&](bool is_new, const std::string& name) {
                           ResultFile file = timed(name, is_new ? 2 : 1);
                           if (is_new && ++new_launches % 4 == 0)
                             file.benchmarks[0].labels["throttled"] = "power cap";
                           return file;
                         }};
  const Comparison comparison = builds.compare(std::nullopt);
  EXPECT_EQ(comparison.cases.at(0).base_throttled, 0);
  EXPECT_EQ(comparison.cases.at(0).new_throttled, 2);
  EXPECT_EQ(headline(comparison), "Failed: 1 case slower. The GPU was throttled in 1 changed case.");
}

TEST(PairedTrial, NoticesAFailureOrAnErrorInAnyLaunch) {
  SimulatedBuilds builds{{"fails", "drifts"}, [&](bool is_new, const std::string& name) {
                           const bool late = is_new && builds.now > 12 && builds.now <= 16;
                           ResultFile file = timed(name, 1);
                           file.benchmarks[0].counters["error_ratio"] = late ? 0.5 : 0.01;
                           if (late && name == "fails") file.fail(name, "wrong");
                           return file;
                         }};
  const Comparison comparison = builds.compare(std::nullopt);
  EXPECT_EQ(headline(comparison), "Failed: 1 case newly failed, 1 case less accurate.");
  EXPECT_EQ(comparison.cases.size(), 1);
}

}  // namespace
}  // namespace wavebench
