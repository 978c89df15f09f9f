// Result files as JSON text. results/schema.json is the formal definition.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "results/result_file.h"

namespace wavebench {

/// Every other number in an entry is a counter.
bool is_standard_field(std::string_view key);

/// Strict JSON. Counters that are not finite, or that take the name of a standard field, are left out.
std::string to_json(const ResultFile& results);

/// Reads a result file, or the JSON of Google Benchmark, nvbench, hyperfine or pytest-benchmark. Each sample
/// of those becomes a launch: docs/other-projects.md has the rules. Throws InputError, naming `source` and
/// the cause.
ResultFile parse_result_file(std::string_view text, std::string_view source);

/// "-" is standard input.
ResultFile read_result_file(const std::filesystem::path& path);

/// The text that read_result_file would parse.
std::string read_result_text(const std::filesystem::path& path);

}  // namespace wavebench
