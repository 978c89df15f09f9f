// What `wavebench run` does for a plain Google Benchmark program: one that is not built on our harness.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "launch/benchmark_binary.h"

namespace wavebench {

/// As BenchmarkBinary::list, without the lines that the program prints of its own accord.
std::vector<std::string> list_plain_cases(const BenchmarkBinary& binary);

/// What goes before a case's name if another of the binaries has that name too: "PROGRAM/".
std::string program_prefix(const BenchmarkBinary& binary, const std::vector<BenchmarkBinary>& binaries);

/// Whether the context field is one that result files give a meaning and a type of their own.
bool is_reserved_context_key(std::string_view key);

/// Makes what the program wrote in one launch into one launch of a result file, marked as not checked.
void adopt_plain_launch(const BenchmarkBinary& binary, const std::string& prefix, ResultFile& launched);

}  // namespace wavebench
