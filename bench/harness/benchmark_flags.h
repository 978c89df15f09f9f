// Google Benchmark's flags. They are read here, not by the library, because its versions disagree on their
// syntax, it matches filters against names with suffixes, and its JSON shows a failure as a time of zero.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wavebench {

struct BenchmarkFlags {
  std::string filter;
  bool list = false;
  double min_seconds = 0.5;
  std::int64_t iterations = 0;  ///< Unless 0, replaces min_seconds.
  double warmup_seconds = 0;
  int repetitions = 1;
  bool interleave = false;
  bool aggregates_only = false;  ///< On the console. Files always hold every repetition.
  bool colour = false;
  bool tabular = false;
  bool json_display = false;
  std::string out;
  bool json_out = true;
  std::string time_unit = "us";
  std::vector<std::pair<std::string, std::string>> context;
};

/// Reads the BENCHMARK_* variables, then takes every --benchmark_* flag out of `arguments`. Throws InputError
/// for an unknown flag or a bad value.
BenchmarkFlags take_benchmark_flags(std::vector<std::string>& arguments);

/// Starts the library with those flags that it acts on itself.
void initialise_benchmark_library(const BenchmarkFlags& flags);

/// For --help.
std::string benchmark_flags_help();

}  // namespace wavebench
