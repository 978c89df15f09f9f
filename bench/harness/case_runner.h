// Runs cases under Google Benchmark, which repeats and prints them.
#pragma once

#include <functional>
#include <vector>

#include "bench/harness/benchmark_flags.h"
#include "bench/harness/case.h"

namespace wavebench {

/// Called before a case starts or resumes, with the results so far.
using BeforeCase = std::function<void(const ResultFile& so_far, const Case& next)>;

/// Runs the cases in order. With `display`, prints Google Benchmark's lines as they come. Call it once.
ResultFile run_cases(const std::vector<Case>& cases, const BenchmarkFlags& flags, Context context,
                     bool display, const BeforeCase& before_case);

}  // namespace wavebench
