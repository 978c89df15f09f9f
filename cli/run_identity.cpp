#include "cli/run_identity.h"

#include <algorithm>
#include <cstdlib>

#include "bench/context.h"
#include "core/error.h"
#include "core/text.h"
#include "io/input_file.h"
#include "report/result_json.h"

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

Context run_identity(const std::vector<const BenchmarkBinary*>& binaries,
                     const std::vector<std::string>& cases, int launches) {
  const Context here = machine_context();
  std::vector<std::string> machine =
      fields(here, {"host_name", "cpu", "num_cpus", "threads", "thread_binding"});
  if (const char* gpus = std::getenv("CUDA_VISIBLE_DEVICES"))
    machine.push_back("CUDA_VISIBLE_DEVICES=" + std::string(gpus));
  std::vector<std::string> build = fields(here, {"commit"});
  std::vector<std::string> settings{"--launches=" + std::to_string(launches)};
  for (const BenchmarkBinary* binary : binaries) {
    build.push_back(binary->path.filename().string() + " with digest " + digest_of_file(binary->path));
    if (!binary->launcher.empty()) settings.push_back(join(binary->launcher, " "));
    // The signal's copy has a new name in each run. The cases' names hold a digest of its samples.
    std::ranges::copy_if(binary->arguments, std::back_inserter(settings),
                         [](const std::string& argument) { return !argument.starts_with("--input="); });
  }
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
