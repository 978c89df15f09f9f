#include "launch/run_plain.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <variant>

#include "core/error.h"
#include "results/case_summary.h"

namespace wavebench {

std::vector<std::string> list_plain_cases(const BenchmarkBinary& binary) {
  std::vector<std::string> names = binary.list();
  // With a filter that matches nothing, only the program's own lines are left.
  BenchmarkBinary filtered = binary;
  filtered.arguments.emplace_back("--benchmark_filter=^$");
  std::set<std::string> banners;
  try {
    for (std::string& line : filtered.list()) banners.insert(std::move(line));
  } catch (const Error&) {
    return names;  // It may take having no case for an error. A launch still tells a banner from a name.
  }
  const auto is_banner = [&banners](const std::string& line) { return banners.contains(line); };
  // If that is all of them, the program may set a filter of its own.
  if (!std::ranges::all_of(names, is_banner)) std::erase_if(names, is_banner);
  return names;
}

std::string program_prefix(const BenchmarkBinary& binary, const std::vector<BenchmarkBinary>& binaries) {
  const auto is_namesake = [&binary](const BenchmarkBinary& other) {
    return other.path.filename() == binary.path.filename() &&
           other.path.lexically_normal() != binary.path.lexically_normal();
  };
  const bool needs_folder = std::ranges::any_of(binaries, is_namesake);
  return (needs_folder ? binary.path.lexically_normal() : binary.path.filename()).string() + "/";
}

bool is_reserved_context_key(std::string_view key) {
  constexpr auto keys =
      std::to_array<std::string_view>({"partial", "resumed", "launches", "suite", "threads", "ranks", "nodes",
                                       "num_cpus", "json_schema_version"});
  return key.starts_with("wavebench_") || key.starts_with("resume_") ||
         std::ranges::find(keys, key) != keys.end();
}

void adopt_plain_launch(const BenchmarkBinary& binary, const std::string& prefix, ResultFile& launched) {
  // The program's own fields are strings, and may have any key.
  Context context;
  for (const auto& [key, value] : launched.context) {
    const bool clashes = is_reserved_context_key(key) && std::holds_alternative<std::string>(value);
    if (key != "executable" && key != "json_schema_version")
      context[clashes ? "program_" + key : key] = value;
  }
  launched.context = std::move(context);

  std::map<std::string, std::int64_t> repetitions;
  for (Entry& entry : launched.benchmarks) {
    entry.repetition = repetitions[entry.name]++;
    entry.name.insert(0, prefix);
    entry.summary.reset();  // A launch is one sample, however many repetitions it has.
    entry.labels[unchecked_label] = "true";
    entry.labels["program"] = binary.path.filename().string();
  }
  for (UntimedCase& item : launched.failed) item.name.insert(0, prefix);
  for (UntimedCase& item : launched.skipped) item.name.insert(0, prefix);
}

}  // namespace wavebench
