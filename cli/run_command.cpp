#include "cli/run_command.h"

#include <algorithm>
#include <iostream>
#include <set>

#include "cli/benchmark_binary.h"
#include "cli/mpi_binary.h"
#include "cli/output_name.h"
#include "cli/progress.h"
#include "cli/run_binaries.h"
#include "cli/run_options.h"
#include "cli/shape_flags.h"
#include "cli/shell_command.h"
#include "io/output_file.h"
#include "mpi/job.h"
#include "report/case_filter.h"
#include "report/result_json.h"
#include "report/terminal_table.h"

namespace wavebench {
namespace {

/// Cases that one process runs.
struct Batch {
  const BenchmarkBinary* binary;
  std::vector<std::string> names;
};

void declare_options(CommandLine& line, RunOptions& options) {
  const auto set_suite = [&options](const std::string& text) { options.suite = parse_suite(text); };
  line.option_with("--suite", "NAME", set_suite, "quick (about a minute) or full (hours)")
      .shows_default("quick");
  line.option("--filter", "REGEX", options.filter,
              "Runs the cases that match; without --suite, from any suite");
  line.option("--out", "FILE", options.out, "The JSON result file to write");
  line.option("--launches", "K", options.launches, "Times that each case is launched")
      .shows_default("3; full: 10");
  line.option("--min-time", "SECONDS", options.min_seconds, "The least that a launch times a case for")
      .shows_default("0.05; full: 0.2");
  line.option("--timeout", "SECONDS", options.timeout_seconds, "Fails a case that takes longer in one launch")
      .shows_default("120; with --filter or full: 1800");
  line.option("--binary", "PATH", options.binaries,
              "A benchmark binary, in place of the built-in ones; repeatable");
  line.flag("--require-gpu", options.require_gpu, "Makes it an error to have no GPU, and not a skip");
  line.flag("--list", options.list, "Lists the cases and runs nothing");
  line.footer(
      "Examples:\n"
      "  wavebench run --out results.json\n"
      "  wavebench run --filter '(cpu|write)/morlet' --threads 1,2 --out scaling.json\n"
      "  wavebench run --wavelet mexh --scales 1:64 --samples 100000 --out mine.json\n"
      "  wavebench run --input examples/nino3.csv --scales 1:128 --out nino3.json\n"
      "  wavebench run --filter ^mpi/ --ranks 16 --launcher srun --out mpi.json\n"
      "  wavebench run --taps 8,32,128,512 --out crossover.json");
}

void check_options(const RunOptions& options) {
  constexpr double day = 86400;
  if (options.launches.value_or(1) < 1) throw InputError("--launches must be at least 1");
  if (!(options.timeout_seconds.value_or(1) > 0)) throw InputError("--timeout must be above 0 seconds");
  if (const double seconds = options.min_seconds.value_or(0); !(seconds >= 0 && seconds <= day)) {
    throw InputError("--min-time must be from 0 to " + format_number(day) + " seconds");
  }
  if (mpi::find_launch().value_or(mpi::Launch{}).size > 1) {
    throw InputError("'wavebench run' starts its own MPI jobs: run it once, with --ranks and --launcher");
  }
  if (options.list) return;
  if (options.out.empty())
    throw InputError("--out is required: name the result file, such as --out results.json");
  check_writable(options.out);
}

/// A case that two binaries have runs in the first. A binary that cannot list its cases goes into `results`.
std::vector<Batch> plan_batches(const std::vector<BenchmarkBinary>& binaries, const CaseFilter& filter,
                                ResultFile& results) {
  std::vector<Batch> batches;
  std::set<std::string> seen;
  for (const BenchmarkBinary& binary : binaries) {
    try {
      for (const std::string& name : binary.list()) {
        if (!filter.matches(name) || !seen.insert(name).second) continue;
        const bool joins = binary.shares_process && !batches.empty() && batches.back().binary == &binary;
        (joins ? batches.back() : batches.emplace_back(Batch{&binary, {}})).names.push_back(name);
      }
    } catch (const InputError&) {
      throw;
    } catch (const Error& error) {
      results.fail(binary.path.filename().string(), error.what());
    }
  }
  return batches;
}

/// The command that runs one case of this run again.
std::string repeat_command(const CommandLine& line, const std::string& name) {
  std::string filter = "^";
  for (const char c : name) {
    if (std::string_view("\\^$.|?*+()[]{}").find(c) != std::string_view::npos) filter += '\\';
    filter += c;
  }
  std::vector<std::string> words = without_options(line.arguments(), {"--filter", "--out"});
  words.insert(words.begin(), "run");
  words.insert(words.end(), {"--filter", filter + "$", "--out", "/dev/null"});
  return own_command(words);
}

/// Each launch goes through every case, so that a slow spell of the machine touches all of them alike.
void launch_all(const CommandLine& line, const std::vector<Batch>& batches, int launches,
                ResultFile& results) {
  Progress progress("running benchmarks", launches * std::ssize(batches));
  std::int64_t done = 0;
  for (int launch = 0; launch < launches; ++launch) {
    for (const Batch& batch : batches) {
      std::vector<std::string> names = batch.names;
      std::erase_if(names, [&](const std::string& name) { return results.has_reason(name); });
      if (!names.empty()) progress.update(done, names.front());
      ResultFile launched = batch.binary->launch(names);
      for (UntimedCase& item : launched.failed) {
        // The binary's own command may name a temporary copy of the signal.
        item.reason = item.reason.substr(0, item.reason.find(repeat_mark)) + repeat_mark +
                      repeat_command(line, item.name);
        progress.clear();
        std::cerr << "wavebench: " << item.name << " failed: " << item.reason << '\n';
      }
      results.merge(launched, launch);
      ++done;
    }
  }
}

/// Whether results sent to `out` and a table on standard output would land in the same place.
bool is_standard_output(const std::string& out) { return out == "-" || out == "/dev/stdout"; }

}  // namespace

int run_command(CommandLine& line) {
  RunOptions options;
  declare_options(line, options);
  const ShapeFlags shapes(line);
  LauncherFlags launcher(line);
  line.parse();
  check_options(options);
  check_not_an_input("--out", options.out, shapes.input_files());
  check_output_name("--out", options.out, "JSON");
  const CaseFilter filter(options.filter);

  ResultFile results;
  const std::vector<BenchmarkBinary> binaries = binaries_to_run(options, shapes, launcher, results);
  const std::vector<Batch> batches = plan_batches(binaries, filter, results);
  if (batches.empty() && results.failed.empty()) {
    if (!results.skipped.empty())
      throw InputError("no MPI case can be run: " + results.skipped.front().reason);
    throw InputError("no case in the " + to_string(options.cases()) + " suite matches the filter " +
                     quote(options.filter) + ": 'wavebench run --suite full --list' shows them all");
  }
  if (options.list) {
    for (const Batch& batch : batches) std::cout << join(batch.names, "\n") << '\n';
    for (const UntimedCase& item : results.failed) std::cerr << item.name << ' ' << item.reason << '\n';
    return results.failed.empty() ? exit_ok : exit_failed;
  }

  for (const Batch& batch : batches) check_launcher(*batch.binary);
  const int launches = options.launches.value_or(options.effort().launches);
  results.context["launches"] = launches;
  if (!shapes.input().path().empty()) results.context["input"] = shapes.input().path();
  launch_all(line, batches, launches, results);
  if (results.benchmarks.empty() && results.failed.empty()) {
    const UntimedCase& first = results.skipped.front();
    throw InputError("nothing could be run: every case was skipped, such as " + first.name + " (" +
                     first.reason + ")");
  }
  // The table comes first, so that the figures are not lost if the disk has filled meanwhile.
  (is_standard_output(options.out) ? std::cerr : std::cout) << result_table(results) << std::flush;
  write_file(options.out, to_json(results));
  if (!is_standard_output(options.out)) std::cerr << "wrote " << options.out << '\n';
  return results.failed.empty() ? exit_ok : exit_failed;
}

}  // namespace wavebench
