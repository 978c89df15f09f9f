#include "results/terminal_table.h"

#include <gtest/gtest.h>

#include "results/case_summary.h"

namespace wavebench {
namespace {

// The machine slows from launch to launch. The ratios are 2, 5 and 2, but the ratio of the medians is 4.
ResultFile drifting_results() {
  ResultFile results;
  const double floors[] = {0.01, 0.02, 0.04};
  const double times[] = {0.02, 0.1, 0.08};
  for (int launch = 0; launch < 3; ++launch) {
    const Entry floor{
        .name = "limit", .real_seconds = floors[launch], .counters = {{"bytes_per_second", 4.1e10}}};
    const Entry engine{
        .name = "conv",
        .real_seconds = times[launch],
        .counters = {{"error_ratio", 0.1 * launch}, {"items_per_second", 2e6}, {"rel_l2", 1e-7}},
        .labels = {{"floor", "limit"}, {"item", "coef"}}};
    results.merge({.benchmarks = {floor, engine}}, launch);
  }
  return results;
}

TEST(CaseSummary, DividesWithinALaunchAndKeepsTheWorstError) {
  const std::vector<CaseSummary> summaries = summarise(drifting_results());
  ASSERT_EQ(summaries.size(), 2);
  EXPECT_FALSE(summaries[0].floor_ratio);
  EXPECT_EQ(summaries[1].floor_ratio, 2);
  EXPECT_EQ(summaries[1].median_seconds, 0.08);
  EXPECT_EQ(summaries[1].counters.at("error_ratio"), 0.2);
}

TEST(TerminalTable, GivesSingleCallsTheirOwnColumns) {
  const Counters calls{{"call_median_seconds", 1e-6}, {"call_p99_seconds", 3e-6}, {"call_max_seconds", 4e-5}};
  ResultFile results = drifting_results();
  for (const char* name : {"mpi/ping-pong", "mpi/overlap"})
    results.benchmarks.push_back({.name = name, .real_seconds = 2e-6, .counters = calls});
  results.benchmarks.back().counters.insert(
      {{"bus_bytes_per_second", 5e9}, {"overlap", 0.25}, {"overlapped_seconds", 1}});
  const std::string table = result_table(results);
  for (const char* part :
       {"conv   80.0 ms", "rate   median      p99      max\n", "1.00 us  3.00 us  40.0 us ",
        " round trip, with probes\nmpi/overlap", " bus 5.00 GB/s, overlap 25%\n", "4 timed and checked"}) {
    EXPECT_NE(table.find(part), std::string::npos) << part << "is not in\n" << table;
  }
}

TEST(TerminalTable, ShowsTimesAndReasons) {
  ResultFile results = drifting_results();
  results.fail("bad\x1b[2J", "two\nlines");
  results.skip("slow", "too slow");
  const std::string table = result_table(results);
  for (const char* part : {"case      time  spread  x floor          rate  error ratio  rel L2\n"
                           "limit  20.0 ms    150%              41.0 GB/s\n"
                           "conv   80.0 ms    100%     2.00  2.00 Mcoef/s          0.2   1e-07\n",
                           "Skipped:\n  slow: too slow\n", "FAILED:\n  bad [2J: two lines\n",
                           "2 timed and checked, 1 skipped, 1 failed\n"}) {
    EXPECT_NE(table.find(part), std::string::npos) << part << "is not in\n" << table;
  }
}

TEST(TerminalTable, FlagsATimeFarBelowTheFloorAndSaysWhatRan) {
  ResultFile results = drifting_results();
  EXPECT_EQ(result_table(results).find("WARNING"), std::string::npos);
  for (Entry& entry : results.benchmarks) {
    if (entry.name != "conv") continue;
    entry.real_seconds /= 10;
    entry.labels["ran"] = "gpu-tiered";
  }
  const std::string table = result_table(results);
  EXPECT_NE(table.find("  FAR BELOW THE FLOOR, ran gpu-tiered\n"), std::string::npos) << table;
  EXPECT_NE(table.find("WARNING: a time far below the floor"), std::string::npos) << table;
}

TEST(TerminalTable, GivesKernelsTheirSharesAndFlagsThrottlingInAnyLaunch) {
  ResultFile results{.gpu_engines = {"mine"}};
  const auto add = [&](const char* name, Counters counters, Labels labels = {}) {
    results.benchmarks.push_back(
        {.name = name, .real_seconds = 1, .counters = std::move(counters), .labels = std::move(labels)});
  };
  add("limit/gpu-copy", {{"bytes_per_second", 10}});
  add("limit/gpu-fma/f32", {{"items_per_second", 100}});
  add("conv/mine/a/f32", {{"bytes_per_second", 5}, {"flops_per_second", 25}});
  add("conv/mine/b/f32", {{"bytes_per_second", 2}, {"flops_per_second", 101}});
  add("conv/cpu/a/f32", {{"bytes_per_second", 7}});
  add("conv/mine/c/f32", {});
  EXPECT_EQ(result_table(results).find("WARNING"), std::string::npos);
  add("conv/mine/c/f32", {}, {{"throttled", "temperature"}});
  add("conv/mine/c/f32", {}, {{"throttled", "power cap, temperature"}, {"unblocked", "true"}});
  const std::string table = result_table(results);
  for (const char* part :
       {" 50% of bandwidth, 25% of FMA peak\n", " 20% of bandwidth\n", " 7.00 B/s\n", " 10.0 B/s\n",
        " with launch latency, throttled in 2 of 3: power cap, temperature\n",
        "WARNING: the GPU was throttled"}) {
    EXPECT_NE(table.find(part), std::string::npos) << part << "is not in\n" << table;
  }
}

TEST(TerminalTable, RoundsIntoTheNextUnit) {
  EXPECT_EQ(format_seconds(1.8e-9), "1.80 ns");
  EXPECT_EQ(format_seconds(999e-6), "999 us");
  EXPECT_EQ(format_seconds(999.7e-6), "1.00 ms");
  EXPECT_EQ(format_seconds(4000), "4000 s");
}

TEST(TerminalTable, SkipsWithOneReasonShareALine) {
  ResultFile results;
  for (const char* name : {"a", "b", "c", "d"}) results.skip(name, *name == 'b' ? "too slow" : "no GPU");
  const std::string table = result_table(results);
  EXPECT_NE(table.find("Skipped:\n  a and 2 more: no GPU\n  b: too slow\n\n"), std::string::npos) << table;
  EXPECT_NE(table.find("4 skipped"), std::string::npos) << table;
}

}  // namespace
}  // namespace wavebench
