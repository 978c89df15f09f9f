#include <gmock/gmock.h>

#include "compare/comparison.h"
#include "core/error.h"
#include "results/result_json.h"

namespace wavebench {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

ResultFile read(const std::string& entries, const std::string& context = "") {
  return parse_result_file(R"({"context": {)" + context + R"(}, "benchmarks": [)" + entries + "]}", "x");
}

std::string entry(const std::string& name, const std::string& more = "", const std::string& time = "2") {
  return R"({"name": ")" + name + R"(", "real_time": )" + time + R"(, "time_unit": "ms")" + more + "}";
}

std::string aggregate(const std::string& name, const std::string& kind, const std::string& time) {
  return entry(
      name + "_" + kind,
      R"(, "run_type": "aggregate", "run_name": ")" + name + R"(", "aggregate_name": ")" + kind + '"', time);
}

TEST(PlainFile, TakesEachRepetitionForALaunchAndLeavesAggregatesOut) {
  const std::string more = R"(, "family_index": 0, "launch": 7.0e0, "a": NaN, "b": -Infinity, "c": -nan)";
  const ResultFile file = read(entry("NaN", more) + "," + entry("NaN", more, "3") + "," +
                               aggregate("NaN", "median", "2.5") + "," + aggregate("NaN", "cv", "NaN") +
                               R"(, {"name": "NaN_BigO", "run_type": "aggregate", "big_o": "N"})");
  EXPECT_TRUE(file.benchmarks == (std::vector<Entry>{{.name = "NaN", .launch = 0, .real_seconds = 0.002},
                                                     {.name = "NaN", .launch = 1, .real_seconds = 0.003}}));
}

TEST(PlainFile, TakesTheMedianIfThereIsNothingElse) {
  const ResultFile file = read(aggregate("a", "mean", "9") + "," + aggregate("a", "median", "4"));
  EXPECT_TRUE(file.benchmarks == (std::vector<Entry>{{.name = "a", .real_seconds = 0.004}}));
}

std::string summarised(const std::string& more) {
  std::string rows;
  for (const auto& [kind, time] : {std::pair{"mean", "8"}, {"median", "4"}, {"stddev", "2"}}) {
    rows += (rows.empty() ? "" : ",") + aggregate("a", kind, time);
    rows.insert(rows.size() - 1, R"(, "allocs": )" + std::string(time) + more);
  }
  return rows;
}

TEST(PlainFile, KeepsTheMeanDeviationAndCountOfAggregates) {
  // The second lost two repetitions to errors, and the third is of version 1.5.
  for (const char* counts :
       {R"(, "repetitions": 5, "iterations": 5)", R"(, "repetitions": 7, "iterations": 5)",
        R"(, "repetitions": 0, "iterations": 5)", R"(, "repetitions": 5)"}) {
    const ResultFile file = read(summarised(counts));
    ASSERT_EQ(file.benchmarks.size(), 1u) << counts;
    EXPECT_EQ(file.benchmarks[0].real_seconds, 0.008);
    EXPECT_EQ(file.benchmarks[0].counters, Counters({{"allocs", 8}}));
    EXPECT_TRUE(file.benchmarks[0].summary == SampleSummary({5, 0.002, {{"allocs", 2}}})) << counts;
  }
  EXPECT_EQ(read(summarised("")).benchmarks.at(0).real_seconds, 0.004);  // It has no count.
}

TEST(PlainFile, KnowsOldAggregatesByTheirNames) {
  const std::string complexity = R"({"name": "a_BigO", "big_o": "N"}, {"name": "a_RMS", "rms": 0.1})";
  const ResultFile file = read(entry("a") + "," + entry("a_mean") + "," + entry("a_stddev") + "," +
                               complexity + "," + entry("running_mean") + "," +
                               entry("b/repeats:4_mean", "", "8") + "," + entry("b/repeats:4_stddev"));
  EXPECT_TRUE(file.benchmarks ==
              (std::vector<Entry>{
                  {.name = "a", .real_seconds = 0.002},
                  {.name = "running_mean", .real_seconds = 0.002},
                  {.name = "b/repeats:4", .real_seconds = 0.008, .summary = SampleSummary{4, 0.002}}}));
  EXPECT_EQ(read(entry("f_mean", R"(, "iterations": 7)") + "," + entry("f_stddev", R"(, "iterations": 9)"))
                .benchmarks.size(),
            2u);
}

TEST(PlainFile, TakesEveryOtherNumberForACounter) {
  const ResultFile file =
      read(entry("a", R"(, "allocs_per_iter": 1.5, "max_bytes_used": 64, "skipped": 2.0, "label": 3.0)"));
  EXPECT_EQ(file.benchmarks.at(0).counters,
            Counters({{"allocs_per_iter", 1.5}, {"max_bytes_used", 64}, {"skipped", 2}, {"label", 3}}));
}

TEST(PlainFile, ReadsWhatOldVersionsWroteOnWindows) {
  const ResultFile file = read(entry("a", ", \"cv\": -nan(ind)"), R"("executable": "C:\users\me\\a.exe")");
  EXPECT_EQ(context_text(file.context, "executable"), R"(C:/users/me\a.exe)");
  EXPECT_EQ(file.benchmarks.size(), 1u);
}

TEST(PlainFile, NeverTakesAnErrorOrASkipForATime) {
  const std::string error = entry("a",
                                  R"(, "error_occurred": true, "error_message": "caf)"
                                  "\xe9\x1b\"",
                                  "0");
  const std::string skip = entry("b", R"(, "skipped": true, "skip_message": "no GPU")", "0");
  const ResultFile file = read(entry("a") + "," + error + "," + error + "," + skip + "," + skip);
  EXPECT_TRUE(file == (ResultFile{.failed = {{"a", "café "}}, .skipped = {{"b", "no GPU"}}}));
}

TEST(PlainFile, KeepsNamesakesApart) {
  const ResultFile file =
      read(entry("a", R"(, "family_index": 0)") + "," + entry("a", R"(, "family_index": 1)"));
  EXPECT_EQ(file.benchmarks.at(0).name, "a");
  EXPECT_EQ(file.benchmarks.at(1).name, "a #2");
}

TEST(OtherTool, AdviceNamesItsFlagAndWarnsOfDrift) {
  const auto runs = [](const std::string& times) {
    return parse_result_file(R"({"results": [{"command": "a", "times": [)" + times + "]}]}", "x");
  };
  const ResultFile base = runs("1, 1.01, 1.02, 1.03, 1.04, 1.05");
  EXPECT_THAT(compare(base, runs("1.2"), {}).advice,
              testing::ElementsAre(HasSubstr("hyperfine's --runs at 7")));
  EXPECT_THAT(compare(base, runs("2, 2.01, 2.02, 2.03, 2.04, 2.05"), {}).advice,
              testing::ElementsAre(HasSubstr("drift")));
  EXPECT_THAT(compare(base, base, {}).advice, testing::IsEmpty());
}

TEST(PlainFile, RefusesWhatItCannotTrust) {
  const std::pair<std::string, std::string> cases[] = {
      {entry("a", "", "NaN"), "'real_time' in benchmarks[0] is not a number"},
      {entry("a") + "," + entry("a", R"(, "error_ratio": NaN)"),
       "'error_ratio' in benchmarks[1] is not a number"},
      {entry("a", R"(, "error_occurred": "true")"), "'error_occurred' in benchmarks[0] is not true or false"},
      {entry("a", R"(, "launch": "0")"), "'launch' in benchmarks[0] is not a whole number"},
      {entry("a", R"(, "run_type": "other")"), "'run_type' in benchmarks[0] is not iteration or aggregate"},
      {entry(""), "'name' in benchmarks[0] is empty"},
      {"[]", "benchmarks[0] is not an object"},
      {"7", "benchmarks[0] is not an object"},
      {R"(], "benchmarks": [)", "'benchmarks' comes twice"},
      {"\n\n  ,", "its JSON is invalid at line 3, column 3"}};
  for (const auto& item : cases) {
    EXPECT_THAT([&] { read(item.first); }, ThrowsMessage<InputError>(HasSubstr(item.second)));
  }
  EXPECT_THAT([] { read("7", R"("json_schema_version": 2)"); },
              ThrowsMessage<InputError>(HasSubstr("its json_schema_version is 2")));
}

}  // namespace
}  // namespace wavebench
