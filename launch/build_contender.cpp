#include "launch/build_contender.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "launch/mpi_binary.h"
#include "system/descriptor.h"
#include "system/threads.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

bool is_executable(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

/// Whether a file that the user has not named may be asked what it is. A script may only if it has taken the
/// place of a built-in binary.
bool is_safe_to_ask(const fs::path& path) {
  const fs::path name = path.filename();
  return name == "bench_conv" || name == "bench_gpu" || name == "bench_mpi" ||
         links_a_benchmark_library(path);
}

std::vector<BenchmarkBinary> find_programs(const fs::path& path, const std::vector<std::string>& names) {
  if (is_executable(path)) return {{path, describe_binary(path)}};
  std::error_code error;
  const fs::directory_iterator folder(path, error);
  if (error) {
    throw InputError("--ab takes folders of benchmark binaries, such as build/release/bin, but " +
                     quote(path.string()) + " cannot be listed: " + error_text(error.value()));
  }
  std::vector<BenchmarkBinary> found;
  for (const std::string& name : names) {
    if (is_executable(path / name)) found.push_back({path / name, describe_binary(path / name)});
  }
  for (const fs::path& file : folder) {
    if (!names.empty() || !is_executable(file) || !is_safe_to_ask(file)) continue;
    const BinaryDescription description = describe_binary(file);
    if (description.kind != BinaryKind::command) found.push_back({file, description});
  }
  if (found.empty()) {
    throw InputError("there is no benchmark binary " +
                     (names.empty() ? "" : "named " + quote(names[0]) + " ") + "in " + quote(path.string()) +
                     ": name the folder that holds them, such as build/release/bin");
  }
  std::ranges::sort(found, {}, &BenchmarkBinary::path);
  return found;
}

// Gives whatever a launch says of its one case the name by which the trial knows that case.
ResultFile renamed(ResultFile results, const std::string& name) {
  for (Entry& entry : results.benchmarks) entry.name = name;
  for (UntimedCase& item : results.failed) item.name = name;
  for (UntimedCase& item : results.skipped) item.name = name;
  return results;
}

}  // namespace

std::vector<BenchmarkBinary> find_binaries(const fs::path& path, const BuildSettings& settings,
                                           const LauncherFlags& launcher) {
  std::vector<BenchmarkBinary> binaries;
  for (BenchmarkBinary& binary : find_programs(path, settings.binaries)) {
    binary.timeout_seconds = settings.timeout_seconds;
    binary.is_plain = !binary.description.uses_our_harness();
    const bool is_mpi = binary.description.kind == BinaryKind::mpi;
    if (!binary.is_plain) {
      binary.arguments = is_mpi ? std::vector<std::string>{} : settings.shapes;
      binary.arguments.push_back("--suite=" + to_string(settings.suite));
    }
    // Starting twice takes a sixth of a short case's launch.
    if (binary.description.pins_threads) binary.environment = pinning_settings();
    if (is_mpi) {
      if (!settings.wants_mpi && settings.binaries.empty() && binary.path != path) continue;
      launch_with_mpi(binary, launcher, "");
    }
    // Google Benchmark 1.7 refuses a unit here, and later versions only grumble at its absence.
    binary.arguments.push_back("--benchmark_min_time=" + format_number(settings.min_seconds));
    binaries.push_back(std::move(binary));
  }
  pass_to_gpu_binaries(settings.gpu_arguments, binaries);
  return binaries;
}

Contender contender_of(const std::vector<BenchmarkBinary>& binaries, const CaseFilter& filter,
                       bool prefixed) {
  Contender contender;
  const auto prefix_of = [prefixed](const BenchmarkBinary& binary) {
    return prefixed && binary.is_plain ? binary.path.filename().string() + "/" : "";
  };
  const auto list = [&](const BenchmarkBinary& binary) {
    std::vector<std::string> names;
    try {
      for (const std::string& name : binary.list()) {
        if (filter.matches(name)) names.push_back(prefix_of(binary) + name);
      }
    } catch (const InputError& error) {
      throw InputError(quote(binary.path.string()) + " refused its arguments: " + error.what());
    } catch (const Error& error) {
      contender.failed.push_back({binary.path.filename().string(), error.what()});
    }
    return names;
  };
  std::map<std::string, std::pair<std::size_t, std::string>> homes;
  for (const auto& [name, index] : assign_cases(binaries, list)) {
    homes.try_emplace(name, index, name.substr(prefix_of(binaries[index]).size()));
    contender.cases.push_back(name);
    if (homes.at(name).second != name) contender.own_names[name] = homes.at(name).second;
  }
  contender.launch = [binaries, homes, probed = std::make_shared<std::set<std::size_t>>()](
                         const std::string& name, const Talk& talk) {
    const auto& [index, own_name] = homes.at(name);
    BenchmarkBinary binary = binaries[index];
    const bool is_mpi = binary.description.kind == BinaryKind::mpi;
    // The probes follow the case and take longer than it, so one launch that gets to them is enough.
    if (is_mpi && probed->contains(index)) binary.arguments.emplace_back("--no-probes");
    ResultFile results = renamed(binary.launch({own_name}, talk), name);
    if (results.failed.empty()) probed->insert(index);
    if (is_mpi) results.context["mpi_launcher"] = join(binary.launcher, " ");
    return results;
  };
  return contender;
}

}  // namespace wavebench
