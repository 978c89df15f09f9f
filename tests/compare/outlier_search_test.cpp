// The search for slow links and ranks, on simulated machines.
#include "compare/outlier_search.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <string>

#include "core/error.h"
#include "results/result_json.h"
#include "results/survey_figures.h"
#include "results/survey_text.h"

namespace wavebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using testing::UnorderedElementsAre;

/// Between nodes 2 us and 10 GB/s, and within one 0.2 us and 20 GB/s. A rank has 50 GFLOP/s and 8 GB/s.
struct Cluster {
  Cluster(int nodes, int ranks_of_each, bool by_node = false)
      : survey{.name = "mpi/links", .by_node = by_node} {
    for (int node = 0; node < nodes; ++node) {
      survey.hosts.push_back("n" + std::to_string(node));
      survey.nodes.insert(survey.nodes.end(), static_cast<std::size_t>(ranks_of_each), node);
    }
  }

  int node(int rank) const { return survey.nodes.at(static_cast<std::size_t>(rank)); }

  std::vector<PairReading> measure(const std::vector<RankPair>& pairs) {
    ++rounds;
    std::vector<bool> is_busy(survey.nodes.size());
    std::vector<PairReading> readings;
    for (const auto& [a, b] : pairs) {
      if (a > b || is_busy[static_cast<std::size_t>(a)] || is_busy[static_cast<std::size_t>(b)])
        throw Error("a round's pairs overlap");
      is_busy[static_cast<std::size_t>(a)] = is_busy[static_cast<std::size_t>(b)] = true;
      const bool is_local = node(a) == node(b);
      const double bandwidth = is_local ? 20e9 : 10e9;
      readings.push_back({(is_local ? 0.2e-6 : 2e-6) * (delay(a, b) + delay(b, a)) / 2 * noise(),
                          bandwidth / throttle(a, b) / noise(), bandwidth / throttle(b, a) / noise(),
                          50e9 / compute(a) / noise(), 8e9 / memory(a) / noise()});
    }
    return readings;
  }

  std::vector<std::string> outliers() {
    const MeasureRound round = [this](const auto& pairs) { return measure(pairs); };
    measure_all_links(survey, round);
    find_outliers(survey, round);
    return outlier_sentences({.surveys = {survey}});
  }

  Survey survey;
  int rounds = 0;
  // Each says how many times as slow.
  std::function<double(int, int)> delay = [](int, int) { return 1; };
  std::function<double(int, int)> throttle = delay;
  std::function<double(int)> compute = [](int) { return 1; };
  std::function<double(int)> memory = compute;
  std::function<double()> noise = [] { return 1; };
};

auto slow_pair(int first, int second, double ratio) {
  return [=](int a, int b) { return std::min(a, b) == first && std::max(a, b) == second ? ratio : 1; };
}

TEST(OutlierSearch, EveryPairMeetsOnceInAboutAsManyRoundsAsRanks) {
  for (int ranks = 2; ranks <= 13; ++ranks) {
    Cluster cluster(ranks, 1);
    std::multiset<RankPair> met;
    measure_all_links(cluster.survey, [&](const std::vector<RankPair>& pairs) {
      met.insert(pairs.begin(), pairs.end());
      return cluster.measure(pairs);
    });
    EXPECT_EQ(cluster.rounds, ranks - 1 + ranks % 2);
    EXPECT_EQ(met.size(), ranks * (ranks - 1) / 2);
    EXPECT_EQ(std::set(met.begin(), met.end()).size(), met.size());
  }
}

TEST(OutlierSearch, KindsAreNotComparedWithEachOther) {
  EXPECT_THAT(Cluster(2, 8).outliers(), IsEmpty());
  Cluster cluster(3, 3);
  // Faster than any link between nodes.
  cluster.delay = slow_pair(3, 5, 5);
  EXPECT_THAT(cluster.outliers(), ElementsAre("the link between rank 3 on n1 and rank 5 on n1 is slow: "
                                              "latency is 1.00 us (usually 200 ns)"));
}

TEST(OutlierSearch, SwitchesSocketsAndEmptierNodesAreNoFaults) {
  Cluster cluster(8, 6);
  cluster.survey.nodes.resize(43);
  cluster.delay = [&](int a, int b) {
    if (cluster.node(a) == cluster.node(b)) return (a % 6 < 5) == (b % 6 < 5) ? 1.0 : 3.0;
    return (cluster.node(a) < 7) == (cluster.node(b) < 7) ? 1 : 1.4;
  };
  cluster.memory = [](int rank) { return rank == 42 ? 0.3 : 1; };
  EXPECT_THAT(cluster.outliers(), IsEmpty());
}

TEST(OutlierSearch, NamesTheDirection) {
  for (const int nodes : {2, 4}) {
    Cluster cluster(nodes, 1);
    cluster.throttle = [](int from, int to) { return from == 1 && to == 0 ? 2 : 1; };
    EXPECT_THAT(
        cluster.outliers(),
        ElementsAre("the link between rank 0 on n0 and rank 1 on n1 is slow: bandwidth from rank 1 to "
                    "rank 0 is 5.00 GB/s (usually 10.0 GB/s)"));
  }
  Cluster cluster(4, 1);
  cluster.throttle = [](int, int to) { return to == 2 ? 4 : 1; };
  EXPECT_THAT(cluster.outliers(), ElementsAre("rank 2 on n2 is slow: incoming bandwidth with other nodes is "
                                              "2.50 GB/s (usually 10.0 GB/s)"));
}

TEST(OutlierSearch, ASlowRankIsNamedOnceThoughItHasMostOfTheLinks) {
  for (const auto& [nodes, ranks] : {std::pair(3, 1), {4, 1}, {1, 3}, {2, 2}, {4, 2}, {1, 40}}) {
    Cluster cluster(nodes, ranks);
    cluster.throttle = cluster.delay = [](int a, int b) { return a == 1 || b == 1 ? 2 : 1; };
    cluster.compute = [](int rank) { return rank == 1 ? 2 : 1; };
    EXPECT_THAT(cluster.outliers(), ElementsAre(StartsWith("rank 1 on n"))) << nodes << " x " << ranks;
    EXPECT_EQ(cluster.survey.unlisted, 0);
  }
}

TEST(OutlierSearch, ASlowNodeIsNamedOnce) {
  for (const bool by_node : {false, true}) {
    Cluster cluster(3, 4, by_node);
    cluster.throttle = [&](int a, int b) { return (cluster.node(a) == 2) != (cluster.node(b) == 2) ? 2 : 1; };
    cluster.memory = [&](int rank) { return cluster.node(rank) == 2 ? 4 : 1; };
    EXPECT_THAT(
        cluster.outliers(),
        ElementsAre("the node n2 is slow: bandwidth with other nodes is 5.00 GB/s (usually 10.0 GB/s); "
                    "memory speed is 2.00 GB/s (usually 8.00 GB/s)"));
  }
}

TEST(OutlierSearch, TellsASlowPairFromASlowRankAtFourNodes) {
  Cluster cluster(4, 1);
  cluster.delay = [](int a, int b) { return a == 3 || b == 3 ? 3 : slow_pair(0, 1, 9)(a, b); };
  cluster.compute = [](int rank) { return rank == 0 ? 2 : 1; };
  EXPECT_THAT(cluster.outliers(),
              ElementsAre(StartsWith("the link between rank 0 on n0 and rank 1 on n1"), StartsWith("rank 3 "),
                          "rank 0 on n0 is slow: compute speed is 25.0 GFLOP/s (usually 50.0 GFLOP/s)"));
  const Counters counters = survey_counters(cluster.survey);
  EXPECT_EQ(counters.at("outliers"), 3);
  EXPECT_NEAR(counters.at("worst_latency_seconds"), 18e-6, 1e-10);
  EXPECT_NEAR(counters.at("median_bytes_per_second"), 10e9, 1e4);
  EXPECT_NEAR(counters.at("worst_flops_per_second"), 25e9, 1e4);
}

TEST(OutlierSearch, NeitherAStallNorASlowPeriodIsAnOutlier) {
  Cluster cluster(6, 1);
  // The period begins in the last round of the first pass, and goes on.
  cluster.noise = [&] { return cluster.rounds == 2 ? 50 : cluster.rounds >= 5 ? 3 : 1; };
  EXPECT_THAT(cluster.outliers(), IsEmpty());
  EXPECT_NEAR(survey_counters(cluster.survey).at("worst_latency_seconds"), 2e-6, 1e-10);
}

TEST(OutlierSearch, FindsATwofoldFaultInHeavyNoiseAndLittleElse) {
  std::mt19937 random(1);
  int found = 0;
  int alarms = 0;
  for (int run = 0; run < 100; ++run) {
    Cluster cluster(4 + run % 5, 1);
    cluster.throttle = slow_pair(1, 3, 2);
    // Up to 20% on every reading, and threefold on one in 20.
    cluster.noise = [&] {
      return (1 + 0.002 * static_cast<double>(random() % 100)) * (random() % 20 == 0 ? 3 : 1);
    };
    for (const std::string& sentence : cluster.outliers())
      ++(sentence.starts_with("the link between rank 1 on n1 and rank 3") ? found : alarms);
  }
  EXPECT_GE(found, 95);
  EXPECT_LE(alarms, 1);
}

TEST(OutlierSearch, ABrokenMachineTakesFewRoundsAndGivesAShortList) {
  Cluster cluster(200, 1);
  cluster.delay = [](int a, int b) { return (a + b) % 5 < 2 ? 4 : 1; };
  EXPECT_EQ(cluster.outliers().size(), 100);
  EXPECT_EQ(cluster.survey.unlisted, 7960 - 100);
  EXPECT_LT(cluster.rounds, 200 + 4 * 7 * 35);
}

TEST(OutlierSearch, AThousandNodesTakeAboutAThousandRoundsAndEightMegabytes) {
  Cluster cluster(1000, 4, true);
  cluster.delay = [](int a, int b) { return a == 400 || b == 400 ? 5 : slow_pair(8, 3996, 2)(a, b); };
  cluster.compute = [](int rank) { return rank == 3001 ? 2 : 1; };
  // With three digits in every figure.
  cluster.noise = [count = 0]() mutable { return 1.001 + 0.001 * (++count % 97); };
  EXPECT_THAT(cluster.outliers(),
              UnorderedElementsAre(StartsWith("the node n100 is"), StartsWith("rank 3001 on n750 is"),
                                   StartsWith("the link between rank 8 on n2 and rank 3996 on n999")));
  EXPECT_LT(cluster.rounds, 1200);
  EXPECT_LT(to_json({.surveys = {cluster.survey}}).size(), 8e6);
}

ResultFile surveyed(int slow_rank) {
  Cluster cluster(2, 2);
  cluster.compute = [slow_rank](int rank) { return rank == slow_rank ? 8 : 1; };
  cluster.throttle = [](int from, int to) { return from == 3 && to == 0 ? 1.25 : 1; };
  cluster.outliers();
  return {.surveys = {cluster.survey}};
}

TEST(SurveyFile, AnOutlierCountsIfHalfOfTheLaunchesFindIt) {
  ResultFile results;
  for (const int slow_rank : {1, 2, 2}) results.merge(surveyed(slow_rank), 0);
  EXPECT_THAT(outlier_sentences(results), ElementsAre(StartsWith("rank 2 on n1")));
  EXPECT_THAT(surveys_text(results), HasSubstr("In only 1 of 3 launches: rank 1 on n0"));
  EXPECT_NEAR(results.surveys.at(0).compute.at(1), 25e9, 1e5);
  results.fail("mpi/links", "wrong data");
  results.merge(surveyed(1), 0);
  EXPECT_THAT(results.surveys, IsEmpty());
}

TEST(SurveyFile, ComesBackAsItWasWritten) {
  const ResultFile results = surveyed(1);
  const std::string text = to_json(results);
  EXPECT_THAT(text, HasSubstr("\"8 10 20 0\""));
  EXPECT_EQ(parse_result_file(text, "f"), results);
}

TEST(SurveyFile, RefusesWhatDoesNotFitTogether) {
  const std::string text = to_json(surveyed(1));
  for (const auto& [good, bad, cause] : std::vector<std::array<std::string, 3>>{
           {"8 10 20 0", "8 10 20", "does not have 4 numbers in row 3"},
           {"8 10 20 0", "8 nan 20 0", "has 'nan' in row 3"},
           {"8 10 20 0", "8 0 20 0", "has '0' in row 3"},
           {"0 0 1 1", "0 0 1 1 1", "does not have 5 rows"},
           {"0 0 1 1", "1 1 0 0", "does not number the nodes"},
           {"0 0 1 1", "0 0 1 2", "one name for each node"},
           {"\"rank\": 1", "\"rank\": 4", "'rank' in surveys[0].outliers[0] is out of range"},
           {"\"compute\"", "\"cpu\"", "is not one of latency, bandwidth"}}) {
    const std::string spoilt = std::string(text).replace(text.find(good), good.size(), bad);
    EXPECT_THAT([&spoilt] { parse_result_file(spoilt, "f"); },
                testing::ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace wavebench
