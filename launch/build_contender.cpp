#include "launch/build_contender.h"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "launch/mpi_binary.h"
#include "system/child_process.h"
#include "system/descriptor.h"
#include "system/input_file.h"
#include "system/threads.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

bool is_executable(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

bool is_built_in(const std::string& name) {
  return name == "bench_conv" || name == "bench_gpu" || name == "bench_mpi";
}

bool is_elf_file_with(const fs::path& path, const std::vector<std::string_view>& any_of) {
  constexpr std::size_t piece = std::size_t{1} << 20;
  constexpr std::size_t overlap = 64;
  InputFile file(fs::absolute(path).string());
  if (file.peek(4) != "\177ELF") return false;
  for (std::string_view bytes; !(bytes = file.peek(piece + overlap)).empty(); file.read(piece)) {
    if (std::ranges::any_of(any_of, [&](std::string_view text) { return bytes.find(text) != bytes.npos; }))
      return true;
  }
  return false;
}

// A build folder holds other programs too, and running one to ask what it is could do anything. So this goes
// by the shared libraries that a program names or, for a static Google Benchmark, by the text of its flags.
bool is_benchmark_binary(const fs::path& path) {
  const std::string name = path.filename().string();
  const bool is_library = name.ends_with(".so") || name.find(".so.") != name.npos;
  if (!is_executable(path) || is_library) return false;
  if (is_built_in(name)) return true;
  // The wavebench command links the harness too, as does one that is built with other engines.
  if (is_elf_file_with(path, {"libwavebench_cli_main.so"})) return false;
  if (is_elf_file_with(path, {"libwavebench_bench_main.so", "libwavebench_harness.so"})) return true;
  return !name.starts_with("wavebench") &&
         is_elf_file_with(path, {"libbenchmark.so", "benchmark_list_tests"});
}

bool uses_our_harness(const fs::path& path) {
  constexpr double help_seconds = 30;
  if (is_built_in(path.filename().string())) return true;
  const ProcessOutcome help = run_process({fs::absolute(path).string(), "--help"}, help_seconds);
  return help.output.find("--checkpoint") != help.output.npos &&
         help.output.find("--case") != help.output.npos;
}

std::vector<fs::path> find_paths(const fs::path& path, const std::vector<std::string>& names) {
  if (is_executable(path)) return {path};
  std::error_code error;
  const fs::directory_iterator folder(path, error);
  if (error) {
    throw InputError("--ab takes folders of benchmark binaries, such as build/release/bin, but " +
                     quote(path.string()) + " cannot be listed: " + error_text(error.value()));
  }
  std::vector<fs::path> paths;
  for (const std::string& name : names) {
    if (is_executable(path / name)) paths.push_back(path / name);
  }
  for (const fs::directory_entry& entry : folder) {
    if (names.empty() && is_benchmark_binary(entry.path())) paths.push_back(entry.path());
  }
  if (paths.empty()) {
    throw InputError("there is no benchmark binary " +
                     (names.empty() ? "" : "named " + quote(names[0]) + " ") + "in " + quote(path.string()) +
                     ": name the folder that holds them, such as build/release/bin");
  }
  std::ranges::sort(paths);
  return paths;
}

// Gives whatever a launch says of its one case the name by which the trial knows that case.
ResultFile renamed(ResultFile results, const std::string& name) {
  for (Entry& entry : results.benchmarks) entry.name = name;
  for (UntimedCase& item : results.failed) item.name = name;
  for (UntimedCase& item : results.skipped) item.name = name;
  return results;
}

}  // namespace

std::vector<BenchmarkBinary> find_binaries(const fs::path& path, const BuildSettings& settings) {
  std::vector<BenchmarkBinary> binaries;
  for (const fs::path& found : find_paths(path, settings.binaries)) {
    BenchmarkBinary binary{.path = found, .timeout_seconds = settings.timeout_seconds};
    binary.is_plain = !uses_our_harness(found);
    if (!binary.is_plain) binary.arguments = settings.arguments;
    // Starting twice takes a sixth of a short case's launch.
    if (found.filename() == "bench_conv") binary.environment = pinning_settings();
    if (!binary.is_plain && is_mpi_binary(found) && settings.launcher != nullptr) {
      if (!settings.launcher->given() && settings.binaries.empty() && found != path) continue;
      binary.arguments = settings.mpi_arguments;
      launch_with_mpi(binary, *settings.launcher, "");
      check_launcher(binary);
    }
    // Google Benchmark 1.7 refuses a unit here, and later versions only grumble at its absence.
    binary.arguments.push_back("--benchmark_min_time=" + format_number(settings.min_seconds));
    binaries.push_back(std::move(binary));
  }
  return binaries;
}

Contender contender_of(const std::vector<BenchmarkBinary>& binaries, const CaseFilter& filter,
                       bool prefixed) {
  Contender contender;
  std::map<std::string, std::pair<std::size_t, std::string>> homes;
  for (std::size_t index = 0; index < binaries.size(); ++index) {
    const BenchmarkBinary& binary = binaries[index];
    const std::string program = binary.path.filename().string();
    const std::string prefix = prefixed && binary.is_plain ? program + "/" : "";
    try {
      for (const std::string& name : binary.list()) {
        if (filter.matches(name) && homes.try_emplace(prefix + name, index, name).second) {
          contender.cases.push_back(prefix + name);
        }
      }
    } catch (const InputError& error) {
      throw InputError(quote(binary.path.string()) + " refused its arguments: " + error.what());
    } catch (const Error& error) {
      contender.failed.push_back({program, error.what()});
    }
  }
  contender.launch = [binaries, homes](const std::string& name) {
    const auto& [index, own_name] = homes.at(name);
    return renamed(binaries[index].launch({own_name}), name);
  };
  return contender;
}

}  // namespace wavebench
