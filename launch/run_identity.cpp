// What must be the same for `run --resume` to add launches to a partial file.
#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "launch/run.h"
#include "results/result_json.h"
#include "system/child_process.h"
#include "system/input_file.h"

namespace wavebench {
namespace {

constexpr std::string_view field_prefix = "resume_";
constexpr char separator = ';';

// std::hash may change between builds, but then the build differs anyway.
std::string digest(std::string_view bytes) { return std::to_string(std::hash<std::string_view>()(bytes)); }

std::string digest_of_file(const std::filesystem::path& path) {
  constexpr std::size_t piece = std::size_t{1} << 20;
  InputFile file(std::filesystem::absolute(path).string());
  std::string digests;
  for (std::string_view bytes; !(bytes = file.read(piece)).empty();) digests += digest(bytes);
  return digest(digests);
}

/// The program's file and the shared libraries that it is linked with, which the loader lists in place of
/// running it, as for ldd.
std::set<std::filesystem::path> files_of(const BenchmarkBinary& binary) {
  constexpr double seconds = 30;
  const std::filesystem::path program = std::filesystem::absolute(binary.path);
  const ProcessOutcome listing = run_process({program.string(), "--benchmark_list_tests=true"}, seconds, {},
                                             {"LD_TRACE_LOADED_OBJECTS=1"});
  std::set files{program};
  for (const std::string_view line : split(listing.output, '\n')) {
    // Such as "libm.so.6 => /lib/libm.so.6 (0x7f00)".
    const std::size_t arrow = line.find("=> ");
    const std::size_t begin = arrow == line.npos ? 0 : arrow + 3;
    const std::filesystem::path library = trim(line.substr(begin, line.rfind(" (0x") - begin));
    if (std::error_code absent; std::filesystem::is_regular_file(library, absent)) files.insert(library);
  }
  return files;
}

/// The variables that choose the threads, their places and the GPU.
std::set<std::string> placement_variables() {
  std::set<std::string> settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    for (const char* prefix : {"OMP_", "GOMP_", "KMP_", "CUDA_VISIBLE_DEVICES="}) {
      if (std::string_view(*entry).starts_with(prefix)) settings.insert(*entry);
    }
  }
  return settings;
}

std::vector<std::string> fields(const Context& context, std::initializer_list<const char*> keys) {
  std::vector<std::string> items;
  for (const char* key : keys) items.push_back(key + (" " + context_text(context, key)));
  return items;
}

// Escaped, since JSON would not bring back bytes that are not UTF-8.
std::string listed(const std::vector<std::string>& items) {
  return escape_controls(join(items, {&separator, 1}));
}

/// The first item of one list that the other lacks.
std::string first_only_in(std::string_view list, std::string_view other) {
  const std::vector<std::string_view> others = split(other, separator);
  for (const std::string_view item : split(list, separator)) {
    if (std::ranges::find(others, item) == others.end()) return quote(item);
  }
  return "nothing";
}

}  // namespace

Context run_identity(const std::vector<Batch>& batches, int launches, const Context& here) {
  std::vector<std::string> machine = fields(here, {"host_name", "cpu", "num_cpus", "threads"});
  std::ranges::copy(placement_variables(), std::back_inserter(machine));
  std::set<std::filesystem::path> files;
  std::vector<std::string> settings{"--launches=" + std::to_string(launches)};
  std::vector<std::string> cases;
  for (const BenchmarkBinary* previous = nullptr; const auto& [binary, names, prefix] : batches) {
    cases.insert(cases.end(), names.begin(), names.end());
    if (std::exchange(previous, binary) == binary) continue;
    files.merge(files_of(*binary));
    if (!binary->launcher.empty()) settings.push_back(join(binary->launcher, " "));
    for (const std::string& argument : binary->arguments) {
      // The signal's copy has a new name in each run. The cases' names hold a digest of its samples.
      if (argument.starts_with("--input=")) continue;
      const bool is_time = argument.starts_with("--benchmark_min_time=");
      settings.push_back(is_time ? "--min-time" + argument.substr(argument.find('=')) : argument);
    }
  }
  std::set<std::string> digests;  // In an order that no move of a folder changes.
  for (const auto& file : files)
    digests.insert(file.filename().string() + " with digest " + digest_of_file(file));
  std::vector<std::string> build = fields(here, {"commit"});
  build.insert(build.end(), digests.begin(), digests.end());
  return {{"resume_cases", std::to_string(cases.size()) + " cases with digest " + digest(join(cases, "\n"))},
          {"resume_settings", listed(settings)},
          {"resume_build", listed(build)},
          {"resume_machine", listed(machine)}};
}

ResultFile read_to_resume(const std::string& path, const Context& identity) {
  ResultFile results = read_result_file(path);
  const auto refusal = [&](const std::string& cause) {
    return InputError("cannot resume " + quote(path) + ": " + cause + "; leave out --resume to start afresh");
  };
  if (!results.is_partial() || !results.context.contains("resume_cases"))
    throw refusal("it is not the partial file of a 'wavebench run'");
  // Other settings often give other cases and binaries, and say more to the user.
  for (const char* part : {"machine", "settings", "cases", "build"}) {
    const std::string key = std::string(field_prefix) + part;
    const std::string then = context_text(results.context, key);
    const std::string now = context_text(identity, key);
    if (then != now) {
      throw refusal("this run differs in its " + std::string(part) + ", with " + first_only_in(now, then) +
                    " in place of " + first_only_in(then, now));
    }
    results.context.erase(key);
  }
  results.context.erase("partial");
  return results;
}

}  // namespace wavebench
