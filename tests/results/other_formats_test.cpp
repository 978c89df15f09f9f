// The JSON of nvbench, hyperfine and pytest-benchmark, and files in formats that are not read.
#include <gmock/gmock.h>

#include "core/error.h"
#include "core/wording.h"
#include "results/result_json.h"
#include "results/terminal_table.h"

namespace wavebench {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Entries = std::vector<Entry>;
using Untimed = std::vector<UntimedCase>;

ResultFile parsed(const std::string& text) { return parse_result_file(text, "f"); }

void expect_refusal(const std::string& text, const std::string& cause) {
  EXPECT_THAT([&] { parsed(text); }, ThrowsMessage<InputError>(HasSubstr(cause))) << text;
}

std::string hyperfine_file(const std::string& results) { return R"({"results": [)" + results + "]}"; }

TEST(Hyperfine, EachRunIsASample) {
  const ResultFile file =
      parsed(hyperfine_file(R"({"command": "sort 9", "mean": 2, "user": 0.5, "system": 0.25,
      "times": [1, 3], "memory_usage_byte": [10, 30], "exit_codes": [0, 0], "parameters": {"n": "9"}})"));
  const Entry first{"sort 9", 0, 0, 1, 1, 0.75, {{"memory_usage_byte", 20}}, {{"n", "9"}}};
  Entry second = first;
  second.launch = 1;
  second.real_seconds = 3;
  EXPECT_TRUE(file == (ResultFile{.context = {{"tool", "hyperfine"}}, .benchmarks = {first, second}}));
}

TEST(Hyperfine, ACommandThatFailedOnceHasNoTime) {
  const ResultFile file =
      parsed(hyperfine_file(R"({"command": "a", "times": [1, 1, 1], "exit_codes": [0, 3, 1]},
      {"command": "b", "times": [1], "exit_codes": [null]})"));
  EXPECT_TRUE(file.benchmarks.empty());
  EXPECT_TRUE(file.failed == Untimed({{"a", "2 of 3 runs failed; the first exited with status 3"},
                                      {"b", "1 of 1 run failed; the first was ended by a signal"}}));
}

TEST(Hyperfine, KeepsEqualCommandsApart) {
  const ResultFile file = parsed(hyperfine_file(R"({"command": "a", "times": [1], "parameters": {"n": "1"}},
      {"command": "a", "times": [2], "parameters": {"n": "2"}}, {"command": "b", "times": [3]},
      {"command": "b", "mean": 4, "stddev": 0.5, "exit_codes": [0, 0]})"));
  EXPECT_THAT(texts_of(file.benchmarks, &Entry::name),
              testing::ElementsAre("a (n = 1)", "a (n = 2)", "b", "b #2"));
  EXPECT_TRUE(file.benchmarks.back().summary == SampleSummary({2, 0.5}));
}

std::string pytest_file(const std::string& stats, const std::string& commit = "1a2b",
                        const std::string& date = "2024-01-31T23:59:59.25") {
  return R"({"machine_info": {"node": "box", "processor": "x86", "cpu": {"brand_raw": "Chip", "count": 4},
                              "python_implementation": "CPython", "python_version": "3.12.1"},
      "commit_info": {"id": ")" +
         commit + R"(", "dirty": false}, "datetime": ")" + date + R"(",
      "benchmarks": [{"name": "test_a[1]", "fullname": "t.py::test_a[1]", "params": {"n": 1},
                      "extra_info": {"rows": 7, "note": "text", "ok": true}, "stats": {)" +
         stats + "}}]}";
}

TEST(PytestBenchmark, CutsManyRoundsIntoFiftyStretches) {
  std::string data = "0";
  for (int round = 1; round < 200; ++round) data += "," + std::to_string(round);
  const ResultFile file = parsed(pytest_file(R"("rounds": 200, "iterations": 3, "data": [)" + data + "]"));
  ASSERT_EQ(file.benchmarks.size(), 50u);
  EXPECT_TRUE(file.benchmarks.front() == (Entry{"t.py::test_a[1]", 0, 0, 3, 1.5, 0, {{"rows", 7}}}));
  EXPECT_TRUE(file.benchmarks.back() == (Entry{"t.py::test_a[1]", 49, 0, 3, 197.5, 0, {{"rows", 7}}}));
}

TEST(PytestBenchmark, WithoutEveryRoundTheSummaryStands) {
  for (const std::string data : {"", R"(, "data": [9, "and so on"])"}) {
    const ResultFile file = parsed(pytest_file(R"("rounds": 1200, "mean": 2, "stddev": 0.5)" + data));
    EXPECT_TRUE(file.benchmarks == (Entries{{.name = "t.py::test_a[1]",
                                             .real_seconds = 2,
                                             .counters = {{"rows", 7}},
                                             .summary = SampleSummary{1200, 0.5}}}));
    EXPECT_THAT(result_table(file), ContainsRegex("2.00 s +sd 25.0% +mean of 1200"));
  }
}

TEST(PytestBenchmark, NamesTheCommitTheDateAndTheMachine) {
  EXPECT_TRUE(parsed(pytest_file(R"("mean": 1)")).context == Context({{"tool", "pytest-benchmark"},
                                                                      {"commit", "1a2b"},
                                                                      {"date", "2024-01-31T23:59:59Z"},
                                                                      {"host_name", "box"},
                                                                      {"cpu", "Chip"},
                                                                      {"num_cpus", 4},
                                                                      {"compiler", "CPython 3.12.1"}}));
  const Context other =
      parsed(pytest_file(R"("mean": 1)", "unversioned", "2024-01-31T23:59:59.25+01:00")).context;
  EXPECT_FALSE(other.contains("commit"));
  EXPECT_EQ(context_text(other, "date"), "2024-01-31T23:59:59+01:00");
}

std::string nvbench_file(const std::string& states) {
  return R"({"devices": [{"id": 0, "name": "G0"}, {"id": 1, "name": "G1"}],
             "benchmarks": [{"name": "copy", "states": )" +
         states + "}]}";
}

std::string nvbench_state(const std::string& name,
                          const std::vector<std::pair<std::string, std::string>>& numbers) {
  std::string summaries;
  for (const auto& [tag, value] : numbers) {
    summaries.append(summaries.empty() ? "" : ", ").append(R"({"tag": ")").append(tag);
    summaries.append(R"(", "data": [{"name": "value", "type": "float64", "value": ")")
        .append(value)
        .append(R"("}]})");
  }
  return R"({"name": ")" + name + R"(", "is_skipped": false, "summaries": [)" + summaries + "]}";
}

TEST(Nvbench, BothLayoutsGiveTheColdGpuTime) {
  const std::string now = nvbench_state("Device=1 N=2^6", {{"nv/cold/sample_size", "80"},
                                                           {"nv/cold/time/gpu/mean", "0.5"},
                                                           {"nv/cold/time/gpu/stdev/relative", "0.25"},
                                                           {"nv/cold/bw/item_rate", "128"},
                                                           {"nv/batch/time/gpu/mean", "0.25"},
                                                           {"peak", "7"}});
  const std::string early = R"json({"Device=1 N=2^6": {"is_skipped": false, "summaries": {
      "Number of Samples (Cold)": {"value": {"type": "int64", "value": "80"}},
      "Average GPU Time (Cold)": {"hint": {"type": "string", "value": "duration"}, "value": {"value": 0.5}},
      "GPU Relative Standard Deviation (Cold)": {"value": {"value": 0.25}}, "peak": {"value": {"value": 7}},
      "Element Throughput": {"value": {"value": 128}}, "Average GPU Time (Batch)": {"value": {"value": 0.25}}}}})json";
  const Entry entry{.name = "copy/Device=1 N=2^6",
                    .real_seconds = 0.5,
                    .counters = {{"items_per_second", 128}, {"nv/batch/time/gpu/mean", 0.25}, {"peak", 7}},
                    .summary = SampleSummary{80, 0.125}};
  for (const std::string& states : {"[" + now + "]", early}) {
    EXPECT_TRUE(parsed(nvbench_file(states)) ==
                (ResultFile{.context = {{"tool", "nvbench"}, {"gpu", "G0, G1"}}, .benchmarks = {entry}}))
        << states;
  }
}

TEST(Nvbench, AccountsForEveryState) {
  const ResultFile file =
      parsed(nvbench_file("[" +
                          nvbench_state("a", {{"nv/cpu_only/time/cpu/mean", "2"},
                                              {"nv/cpu_only/time/cpu/stdev/relative", "inf"}}) +
                          "," + nvbench_state("a", {}) + R"(,
      {"device": 0, "axis_values": [{"name": "T", "value": "F32"}], "summaries": null, "is_skipped": true, "skip_reason": "too narrow"},
      {"name": "c", "is_skipped": true, "skip_reason": "Unexpected error: out of memory"}])"));
  EXPECT_TRUE(file.benchmarks == (Entries{{.name = "copy/a", .real_seconds = 2}}));
  EXPECT_TRUE(file.skipped == Untimed({{"copy/a #2", "nvbench recorded no time for it"},
                                       {"copy/Device=0 T=F32", "too narrow"}}));
  EXPECT_TRUE(file.failed == Untimed({{"copy/c", "Unexpected error: out of memory"}}));
}

TEST(OtherFormats, AFaultIsNamedWithItsPlace) {
  expect_refusal(hyperfine_file(R"({"command": "a", "times": [1, -1]})"),
                 "'times' in results[0] is not an array of numbers");
  expect_refusal(hyperfine_file(R"({"command": "a", "times": [1], "exit_codes": ["0"]})"),
                 "'exit_codes' in results[0]");
  expect_refusal(hyperfine_file(R"({"command": "a", "times": [1]}, {})"),
                 "'command' in results[1] is missing");
  expect_refusal(pytest_file(R"("rounds": 2, "mean": NaN)"), "'mean' in benchmarks[0].stats is not a number");
  for (const char* time : {"nan", "inf", "-1", "soon"}) {
    expect_refusal(nvbench_file("[" + nvbench_state("a", {{"nv/cold/time/gpu/mean", time}}) + "]"),
                   "'summaries' in benchmarks[0].states[0] has a nv/cold/time/gpu/mean that is no time");
  }
  expect_refusal(R"({"context": {"mhz_per_cpu": 1}, "benchmarks": [{"name": "a"}]})",
                 "'real_time' in benchmarks[0] is missing");
}

TEST(OtherFormats, AFileWithoutCasesKeepsItsTool) {
  EXPECT_EQ(context_text(parsed(hyperfine_file("")).context, "tool"), "hyperfine");
  EXPECT_EQ(context_text(parsed(R"({"devices": null, "benchmarks": []})").context, "tool"), "nvbench");
  EXPECT_EQ(
      context_text(parsed(R"({"machine_info": {}, "commit_info": {}, "benchmarks": []})").context, "tool"),
      "pytest-benchmark");
}

TEST(OtherFormats, AnyOtherIsNamedAsUnsupported) {
  const std::pair<std::string, std::string> files[] = {
      {R"({"wavebench_history_schema": 1})", "another wavebench command"},
      {R"([{"jmhVersion": "1.37", "benchmark": "a"}])", "JMH"},
      {R"({"HostEnvironmentInfo": {}, "Benchmarks": []})", "BenchmarkDotNet"},
      {R"({"mean": {"confidence_interval": {}, "point_estimate": 1}})", "Criterion"},
      {"{\"reason\": \"benchmark-complete\"}\n{\"reason\": \"group-complete\"}\n", "Criterion"},
      {"<?xml version=\"1.0\"?>\n<Catch2TestRun/>", "Catch2"},
      {R"({"commit_hash": "1a", "results": {"a": [[1]]}, "result_columns": ["result"]})", "asv"},
      {R"({"benchmarks": [{"runs": [{"values": [1]}]}], "version": "1.0"})", "pyperf"},
      {R"({"results": [{"name": "a", "epochIterations": 0}]})", "nanobench"},
      {"BenchmarkSort-8   \t 5000\t 325 ns/op\nPASS\n", "go test"},
      {"test sort ... bench: 135 ns/iter (+/- 24)\n", "cargo bench"},
      {"-----\nBenchmark      Time       CPU   Iterations\n", "Google Benchmark's console output"},
      {"name,iterations,real_time,cpu_time\n\"a\",1,2,3\n", "Google Benchmark's CSV output"},
      {"case,seconds\na,1\n", "it looks like CSV"},
      {"<testsuite/>", "XML"},
      {R"({"wavebench_validation": 1, "context": {}})", "'wavebench validate'"},
      {R"({"wavebench_comparison_schema": 1, "cases": []})", "another wavebench command"},
      {R"({"context": {"build": {}}, "benchmarks": [{"name": "a", "metrics": {}}]})",
       "benchmarks[0] has no time"},
      {R"({"benchmarks": [], "version": "1.0"})", "'benchmarks' is empty"},
      {"{}", "'benchmarks' in the top level is missing"},
      {"[]", "the top level is not an object"},
      {"42", "the top level is not an object"},
      {"hello", "its JSON is invalid at line 1, column 1"}};
  for (const auto& file : files) {
    EXPECT_THAT([&] { parsed(file.first); },
                ThrowsMessage<InputError>(
                    AllOf(HasSubstr("unsupported format: "), HasSubstr(file.second),
                          ContainsRegex("reads .*Google Benchmark.*nvbench.*hyperfine.*pytest"))));
  }
}

}  // namespace
}  // namespace wavebench
