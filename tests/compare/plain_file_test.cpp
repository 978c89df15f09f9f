#include <gmock/gmock.h>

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
