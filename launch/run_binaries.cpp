// Which benchmark binaries `wavebench run` launches, and with what arguments.
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "core/text.h"
#include "launch/mpi_binary.h"
#include "launch/run.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

// Most MPI cases take microseconds and there are many, so a shorter time still gives thousands of iterations.
constexpr double mpi_share_of_min_time = 0.4;

/// A bare name that is not a file here is looked for beside this program.
BenchmarkBinary find_binary(const fs::path& name, bool built_in, double timeout_seconds) {
  const bool beside = built_in || (!name.has_parent_path() && !fs::exists(name));
  const fs::path path = beside ? executable_directory() / name : name;
  const std::string problem = "there is no benchmark binary at " + quote(path.string()) + ": ";
  if (fs::is_directory(path)) throw InputError(problem + "that is a folder, so name a program in it");
  if (!fs::is_regular_file(path))
    throw InputError(problem + (built_in ? "build it, or use --binary" : "there is no such file"));
  if (access(path.c_str(), X_OK) != 0) throw InputError(problem + "the file is not executable");
  return {.path = path, .description = describe_binary(path), .timeout_seconds = timeout_seconds};
}

bool lacks(const std::vector<BenchmarkBinary>& binaries, BinaryKind kind) {
  return std::ranges::none_of(
      binaries, [kind](const BenchmarkBinary& binary) { return binary.description.kind == kind; });
}

void check_shapes_apply(const ShapeFlags& shapes, const std::vector<BenchmarkBinary>& binaries) {
  const std::vector<std::string> given = shapes.arguments();
  const auto plain = std::ranges::find_if(binaries, &BenchmarkBinary::is_plain);
  if (given.empty() || plain == binaries.end()) return;
  const std::string fault = given.front().substr(0, given.front().find('=')) + " does not apply to " +
                            quote(plain->path.string()) + ", which is not built on wavebench's harness";
  if (std::ranges::all_of(binaries, &BenchmarkBinary::is_plain))
    throw InputError(fault + ": choose its cases with --filter");
  std::cerr << "note: " << fault << '\n';
}

std::vector<BenchmarkBinary> choose_binaries(const RunOptions& options, const ShapeFlags& shapes) {
  const Suite suite = options.cases();
  std::vector<std::string> arguments = shapes.arguments();
  arguments.push_back("--suite=" + to_string(suite));
  // Google Benchmark 1.7 refuses a unit here, and later versions only grumble at its absence.
  const std::string min_time =
      "--benchmark_min_time=" + format_number(options.min_seconds.value_or(options.effort().min_seconds));
  arguments.push_back(min_time);
  const bool any_size = suite == Suite::full || shapes.max_gmac();
  const double timeout =
      options.timeout_seconds.value_or((any_size ? full_defaults : quick_defaults).timeout_seconds);

  const bool built_in = options.binaries.empty();
  std::vector<BenchmarkBinary> binaries;
  for (const std::string& name :
       built_in ? std::vector<std::string>{"bench_conv", "bench_gpu"} : options.binaries) {
    BenchmarkBinary& binary = binaries.emplace_back(find_binary(name, built_in, timeout));
    binary.is_plain = binary.keeps_namesakes = binary.description.kind == BinaryKind::plain;
    binary.arguments = binary.is_plain ? std::vector{min_time} : arguments;
    // CUDA takes longer to start than most cases take to run.
    binary.shares_process = binary.description.kind == BinaryKind::gpu;
  }
  pass_to_gpu_binaries(options.gpu_arguments, binaries);
  if (!lacks(binaries, BinaryKind::command))
    throw InputError("--binary takes a benchmark binary, such as bench_conv, not the wavebench command");
  check_shapes_apply(shapes, binaries);
  return binaries;
}

/// Whether any case of an MPI binary is to be run. One that cannot list them is left for the caller to
/// report.
bool will_launch(BenchmarkBinary binary, const RunOptions& options, const LauncherFlags& launcher) {
  if (options.list) return false;
  list_with_mpi(binary, launcher);
  const CaseFilter filter(options.filter);
  try {
    return std::ranges::any_of(binary.list(), [&](const std::string& name) { return filter.matches(name); });
  } catch (const Error&) {
    return false;
  }
}

/// False if the default launcher forms no job for it, which `results` then records. That is an error if
/// `is_required`.
bool set_up_mpi_binary(BenchmarkBinary& binary, const RunOptions& options, const LauncherFlags& launcher,
                       bool is_required, ResultFile& results) {
  const double min_seconds =
      options.min_seconds.value_or(mpi_share_of_min_time * options.effort().min_seconds);
  binary.arguments = {"--suite=" + to_string(options.cases()),
                      "--benchmark_min_time=" + format_number(min_seconds)};
  if (std::ranges::count(options.gpu_arguments, "--device=host") > 0 && is_of_this_build(binary))
    binary.arguments.emplace_back("--device=host");
  if (!will_launch(binary, options, launcher)) {
    list_with_mpi(binary, launcher);
    return true;
  }
  try {
    launch_with_mpi(binary, launcher, options.out);
  } catch (const InputError& error) {
    if (is_required) throw;
    results.skip("mpi", error.what());
    return false;
  }
  results.context["mpi_launcher"] = join(binary.launcher, " ");
  return true;
}

}  // namespace

void check_times(double timeout_seconds, double min_seconds) {
  constexpr double day = 86400;
  if (!(timeout_seconds > 0)) throw InputError("--timeout must be above 0 seconds");
  if (!(min_seconds >= 0 && min_seconds <= day))
    throw InputError("--min-time must be from 0 to " + format_number(day) + " seconds");
}

std::vector<BenchmarkBinary> binaries_to_run(const RunOptions& options, const ShapeFlags& shapes,
                                             const LauncherFlags& launcher, ResultFile& results) {
  std::vector<BenchmarkBinary> binaries = choose_binaries(options, shapes);
  // The built-in bench_mpi joins in unless the user has given shapes of their own, which it has no use for,
  // and has not asked for MPI.
  if (options.binaries.empty() && (launcher.given() || !shapes.has_own_shape())) {
    if (const std::optional<std::string> obstacle = launcher.missing_library()) {
      if (options.filter.empty() || options.filter.find("mpi") != std::string::npos)
        results.skip("mpi", *obstacle);
    } else {
      binaries.push_back(find_binary("bench_mpi", true, binaries[0].timeout_seconds));
    }
  }
  if (launcher.given() && lacks(binaries, BinaryKind::mpi))
    throw InputError("--ranks, --bytes and --launcher need bench_mpi among the binaries");
  const std::vector<LauncherFlags> jobs = launcher.jobs();
  const bool is_required = launcher.is_named() || jobs.size() > 1;
  std::vector<BenchmarkBinary> ready;
  for (const BenchmarkBinary& binary : binaries) {
    if (binary.description.kind != BinaryKind::mpi) {
      ready.push_back(binary);
      continue;
    }
    for (const LauncherFlags& job : jobs) {
      if (!set_up_mpi_binary(ready.emplace_back(binary), options, job, is_required, results))
        ready.pop_back();
    }
  }
  return ready;
}

}  // namespace wavebench
