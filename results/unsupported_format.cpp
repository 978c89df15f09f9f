#include "results/unsupported_format.h"

#include <re2/re2.h>

#include <array>

namespace wavebench {
namespace {

struct Lookalike {
  const char* name;
  const char* pattern;
};

// The first that matches counts.
constexpr auto lookalikes = std::to_array<Lookalike>({
    {"a file of 'wavebench validate', which only 'wavebench report' reads", R"("wavebench_validation")"},
    {"a limits file, which goes after --limits", R"("wavebench_limits_schema")"},
    {"the output of another wavebench command", R"(\A\s*\{\s*"wavebench_[a-z_]+"\s*:)"},
    {"JMH's output", R"("jmhVersion"|"primaryMetric"|# JMH version|Mode +Cnt +Score)"},
    {"BenchmarkDotNet's output", R"(BenchmarkDotNet|"HostEnvironmentInfo")"},
    {"Criterion's output",
     R"("confidence_interval"|"point_estimate"|"benchmark-complete"|Criterion\.rs|time: +\[\d)"},
    {"Catch2's output", R"(Catch2|<Catch |<BenchmarkResults|"test-run"|benchmark name +samples)"},
    {"asv's output", R"("result_columns"|"commit_hash"|"env_name")"},
    {"pyperf's output", R"("warmups"|"perf_version"|"runs"\s*:\s*\[\s*\{\s*"(metadata|values)\b)"},
    {"nanobench's output", R"("epochIterations"|medianAbsolutePercentError)"},
    {"the output of BenchmarkTools.jl", R"("BenchmarkTools")"},
    {"the output of Benchmark.js", R"( ops/sec .* runs? sampled)"},
    {"the output of 'cargo bench'", R"(\.\.\. bench: )"},
    {"the output of 'go test -bench'", R"(goos: |(?m:^Benchmark\S*\s+\d+\s+[\d.]+ ns/op))"},
    {"Google Benchmark's CSV output", R"(name,iterations,real_time)"},
    {"Google Benchmark's console output", R"(Benchmark +Time +CPU +Iterations|Run on \(\d+ X )"},
    {"hyperfine's CSV output", R"(\Acommand,mean,stddev)"},
    {"hyperfine's console output", R"(Time \(mean )"},
    {"XML or HTML", R"(\A\s*<[?!A-Za-z])"},
    {"CSV", R"(\A"?[A-Za-z][\w ]*"?,"?[A-Za-z].*\n.*,)"},
});

}  // namespace

std::string unsupported_format_text(std::string_view head, const std::string& fault) {
  std::string cause = fault;
  for (const auto& [name, pattern] : lookalikes) {
    if (!RE2::PartialMatch({head.data(), head.size()}, RE2(pattern, RE2::Latin1))) continue;
    cause = std::string("it looks like ") + name;
    break;
  }
  return "unsupported format: " + cause +
         "; wavebench reads its own result files (run --out) and the JSON of Google Benchmark "
         "(--benchmark_out), "
         "nvbench (--json), hyperfine (--export-json) and pytest-benchmark (--benchmark-json)";
}

}  // namespace wavebench
