#include "results/result_file.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/error.h"
#include "results/case_filter.h"
#include "results/result_json.h"

namespace wavebench {
namespace {

std::string refusal(const std::string& text) {
  try {
    parse_result_file(text, "old.json");
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string with_entry(const std::string& fields) {
  return R"({"context": {"wavebench_schema": 1}, "failed": [], "skipped": [], "benchmarks": [{"name": "a",
             "launch": 0, "iterations": 1, "cpu_time": 1, )" +
         fields + "}]}";
}

TEST(ResultJson, ReadsBackWhatItWrote) {
  const ResultFile results{
      .context = {{"cpu", "a \"[{\" \\"}, {"threads", 2}, {"load", 0.5}, {"oversubscribed", true}},
      .benchmarks = {{"conv/a", 2, 1, 7, 0.25, 0.5, {{"error_ratio", 0.125}}, {{"floor", "limit/a"}}}},
      .failed = {{"conv/b", "wrong"}},
      .skipped = {{"conv/c", std::string(100, '[')}},
      .findings = {{"mpi/spawn", "missing"}},
      .gpu_engines = {"mine"}};
  EXPECT_TRUE(parse_result_file(to_json(results), "x") == results);
}

TEST(ResultJson, StaysStrictWhateverACaseReports) {
  const Entry entry{.name = "a", .real_seconds = 1, .counters = {{"cv", std::nan("")}, {"real_time", 0}}};
  const ResultFile read = parse_result_file(to_json({.benchmarks = {entry}, .failed = {{"b", "\xff"}}}), "x");
  EXPECT_TRUE(read.benchmarks.at(0).counters.empty());
  EXPECT_EQ(read.benchmarks.at(0).real_seconds, 1);
  EXPECT_EQ(read.failed.at(0).reason, "\xef\xbf\xbd");
}

TEST(ResultJson, OnlyAFileWithoutTheListHasGpuEnginesByName) {
  const std::string cases = R"({"benchmarks": [], "failed": [{"name": "conv/gpu-a/w/f32", "reason": ""}],
      "skipped": [{"name": "conv/gpu-b/w/f32", "reason": ""}, {"name": "limit/gpu-copy", "reason": ""}])";
  using Names = std::set<std::string>;
  EXPECT_EQ(parse_result_file(cases + "}", "x").gpu_engines, Names({"gpu-a", "gpu-b"}));
  EXPECT_EQ(parse_result_file(cases + R"(, "gpu_engines": []})", "x").gpu_engines, Names());
  EXPECT_EQ(refusal(cases + R"(, "gpu_engines": [1]})"),
            "cannot read results from 'old.json': 'gpu_engines' in the top level is not an array of strings");
}

TEST(ResultJson, ConvertsUnits) {
  const ResultFile read = parse_result_file(with_entry(R"("real_time": 250, "time_unit": "ms")"), "x");
  EXPECT_EQ(read.benchmarks.at(0).real_seconds, 0.25);
}

TEST(ResultJson, NamesTheFileAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {" \n", "it is empty"},
      {R"({"context": {)", "its JSON is cut short"},
      {R"({"context": {} {)", "its JSON is invalid at line 1, column 16"},
      {std::string(1000000, '['), "it is nested more than 32 deep"},
      {R"({"context": {"wavebench_schema": 2}})",
       "its wavebench_schema is 2 and this wavebench reads up to 1: use a newer wavebench"},
      {with_entry(R"("real_time": "1", "time_unit": "s")"), "'real_time' in benchmarks[0] is not a number"},
      {with_entry(R"("real_time": -1, "time_unit": "s")"), "'real_time' in benchmarks[0] is negative"},
      {with_entry(R"("real_time": 1e999, "time_unit": "s")"), "it holds a number that is too large"},
      {with_entry(R"("real_time": 1)"), "'time_unit' in benchmarks[0] is missing"}};
  for (const auto& [text, cause] : cases)
    EXPECT_EQ(refusal(text), "cannot read results from 'old.json': " + cause);
  EXPECT_THROW(read_result_file("tests"), InputError);
  EXPECT_THROW(read_result_file("no/such.json"), InputError);
}

TEST(ResultFile, AFailureInAnyLaunchWithdrawsEveryTime) {
  const ResultFile good{.benchmarks = {{.name = "a"}, {.name = "b"}}};
  ResultFile all;
  all.merge(good, 0);
  all.merge({.failed = {{"a", "first"}}}, 1);
  all.merge(good, 2);
  all.merge({.failed = {{"a", "second"}}, .skipped = {{"a", "late"}, {"b", "late"}}}, 3);
  EXPECT_TRUE(all == ResultFile({.benchmarks = {{.name = "b"}, {.name = "b", .launch = 2}},
                                 .failed = {{"a", "first"}}}));
}

TEST(ResultFile, TheContextKeepsTheMostThatAnyBinaryUsed) {
  const ResultFile plain{.context = {{"date", "first"}, {"ranks", 1}, {"gpu", "none"}}};
  ResultFile all = plain;
  all.merge({.context = {{"date", "later"}, {"ranks", 4}, {"gpu", "G"}, {"mpi", "M"}}}, 0);
  all.merge(plain, 1);
  EXPECT_TRUE(all.context == Context({{"date", "first"}, {"ranks", 4}, {"gpu", "G"}, {"mpi", "M"}}));
}

TEST(ResultFile, NotesThatALikeJobWasTunedOtherwise) {
  const auto merged = [](int ranks, const char* variable) {
    ResultFile all{.context = {{"mpi_hosts", "a"}, {"ranks", 2}, {"mpi_tuning/UCX_TLS", "rc"}}};
    all.merge({.context = {{"mpi_hosts", "a"}, {"ranks", ranks}, {variable, "rc"}}}, 1);
    return all.context;
  };
  EXPECT_FALSE(merged(2, "mpi_tuning/UCX_TLS").contains("mpi_tuning_changed"));
  EXPECT_FALSE(merged(4, "mpi_tuning/UCX_OTHER").contains("mpi_tuning_changed"));
  EXPECT_TRUE(
      merged(2, "mpi_tuning/UCX_OTHER") ==
      Context(
          {{"mpi_hosts", "a"}, {"ranks", 2}, {"mpi_tuning/UCX_TLS", "rc"}, {"mpi_tuning_changed", true}}));
}

TEST(CaseFilter, SearchesAnchorsAndInverts) {
  const std::string name = "conv/cpu/morlet/f32";
  for (const char* pattern : {"", "all", "cpu", "f32$", "^conv/(cpu|fftw)/", "-f64"}) {
    EXPECT_TRUE(CaseFilter(pattern).matches(name)) << pattern;
  }
  for (const char* pattern : {"gpu", "^cpu", "-f32"})
    EXPECT_FALSE(CaseFilter(pattern).matches(name)) << pattern;
  EXPECT_THROW(CaseFilter("("), InputError);
}

}  // namespace
}  // namespace wavebench
