#include <algorithm>
#include <iostream>
#include <utility>

#include "bench/harness/context.h"
#include "cli/commands.h"
#include "compare/file_origin.h"
#include "flags/gpu_flags.h"
#include "flags/output_name.h"
#include "launch/run.h"
#include "launch/run_plain.h"
#include "mpi/job.h"
#include "results/host_check.h"
#include "results/result_csv.h"
#include "results/result_json.h"
#include "results/terminal_table.h"
#include "results/untimed_shape.h"
#include "system/output_file.h"
#include "system/partial_file.h"
#include "system/stopped.h"

namespace wavebench {
namespace {

void add_context_field(const std::string& text, Context& context) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == text.npos || equals + 1 == text.size())
    throw InputError("--context takes KEY=VALUE, such as commit=1a2b3c, not " + quote(text));
  const std::string key = text.substr(0, equals);
  if (is_reserved_context_key(key))
    throw InputError("--context cannot set " + quote(key) + ", which wavebench records itself");
  context[key] = text.substr(equals + 1);
}

/// Adds what the binaries do not record. A plain program says little of the machine.
void complete_context(const RunOptions& options, const Context& here, Context& context) {
  for (const char* key : {"date", "host_name", "system", "cpu"}) context.emplace(key, here.at(key));
  for (const auto& [key, value] : options.context) context[key] = value;
}

void declare_options(CommandLine& line, RunOptions& options) {
  const auto set_suite = [&options](const std::string& text) { options.suite = parse_suite(text); };
  line.option_with("--suite", "NAME", set_suite, "quick (a few minutes) or full (hours)")
      .shows_default("quick");
  line.option("--filter", "REGEX", options.filter,
              "Runs the cases that match; without --suite, from any suite");
  line.option("--out", "FILE", options.out,
              "The JSON result file to write; FILE.csv writes a table, and FILE.csv.json");
  line.option("--launches", "K", options.launches, "Times that each case is launched")
      .shows_default("3; full: 10");
  line.option("--min-time", "SECONDS", options.min_seconds, "The least that a launch times a case for")
      .shows_default("0.05; full: 0.2");
  line.option("--timeout", "SECONDS", options.timeout_seconds, "Fails a case that takes longer in one launch")
      .shows_default("120; with --filter or full: 1800");
  line.option(
      "--binary", "PATH", options.binaries,
      "A benchmark binary or any Google Benchmark program, in place of the built-in ones; repeatable");
  const auto add_field = [&options](const std::string& text) { add_context_field(text, options.context); };
  line.option_with("--context", "KEY=VALUE", add_field,
                   "A field for the file's context, such as commit=1a2b3c; repeatable")
      .is_repeatable = true;
  line.flag("--resume", options.resume,
            "Continues a run that was stopped, from the partial file beside --out");
  line.flag("--list", options.list, "Lists the cases and runs nothing");
  line.footer(
      "Examples:\n"
      "  wavebench run --out results.json\n"
      "  wavebench run --filter '(cpu|write)/morlet' --threads 1,2 --out scaling.json\n"
      "  wavebench run --wavelet mexh --scales 1:64 --samples 100000 --out mine.json\n"
      "  wavebench run --input examples/nino3.csv --scales 1:128 --out nino3.json\n"
      "  wavebench run --filter ^mpi/ --ranks 16 --launcher srun --out mpi.json\n"
      "  wavebench run --filter '^mpi/(latency|alltoall)/' --ranks 2:16 --bytes 8:4M --out curves.json\n"
      "  wavebench run --binary bench_gpu --sweep --out tuning.json\n"
      "  wavebench run --binary ./my_benchmarks --launches 12 --context commit=1a2b3c --out mine.json\n"
      "  wavebench run --taps 8,32,128,512 --out crossover.json");
}

void check_options(const RunOptions& options) {
  if (options.launches.value_or(1) < 1) throw InputError("--launches must be at least 1");
  check_times(options.timeout_seconds.value_or(1), options.min_seconds.value_or(0));
  if (mpi::find_launch().value_or(mpi::Launch{}).size > 1) {
    throw InputError("'wavebench run' starts its own MPI jobs: run it once, with --ranks and --launcher");
  }
  if (options.list) return;
  if (options.out.empty())
    throw InputError("--out is required: name the result file, such as --out results.json");
  if (options.resume && partial_path(options.out) == options.out)
    throw InputError("--resume needs --out to name a file, beside which it looks for the partial results");
  check_writable(options.out);
}

/// If --out names a CSV file, returns that name and moves the result file beside it. A table has only
/// medians, and nothing reads it back, so the run is always kept as JSON too.
std::optional<std::string> take_csv_name(RunOptions& options) {
  if (!lower_case(options.out).ends_with(".csv")) return std::nullopt;
  if (!options.list) check_writable(options.out);
  return std::exchange(options.out, options.out + ".json");
}

/// Adds the partial file to `results` if --resume asks for that. Returns whether it did.
bool take_up_partial_file(const RunOptions& options, const Context& identity, ResultFile& results) {
  const std::string path = partial_path(options.out);
  if (std::error_code absent; path == options.out || !std::filesystem::exists(path, absent)) {
    if (options.resume)
      std::cerr << "note: there is no " << quote(path) << " to resume, so the run starts afresh\n";
    return false;
  }
  if (!options.resume) {
    std::cerr << "note: " << quote(path) << " holds an unfinished run, which --resume would continue\n";
    return false;
  }
  ResultFile earlier = read_to_resume(path, identity);
  std::cerr << "resuming " << quote(path) << "; times so far: " << earlier.benchmarks.size() << '\n';
  earlier.skipped.clear();  // What was lacking, such as memory, may be there now.
  earlier.merge(results, 0);
  results = std::move(earlier);
  results.context["resumed"] = true;
  return true;
}

/// It comes before the file, so that the figures are not lost if the disk has filled meanwhile.
void print_table(const ResultFile& results, const std::string& out) {
  (is_standard_output(out) ? std::cerr : std::cout) << result_table(results) << std::flush;
}

/// Shows and saves what there is, marked as partial, and throws the cause.
[[noreturn]] void stop_short(ResultFile results, const Context& identity, const std::string& out,
                             bool was_resumed, const std::string& cause) {
  if (results.benchmarks.empty() && results.failed.empty()) throw Error(cause);
  results.context.insert(identity.begin(), identity.end());
  results.context["partial"] = true;
  print_table(results, out);
  throw Error(cause + "; " + save_partial(out, to_json(results), was_resumed) +
              (partial_path(out) == out ? "" : "; the same command with --resume runs what is missing"));
}

int measure(const CommandLine& line, const RunOptions& options, const ShapeFlags& shapes,
            const std::vector<Batch>& batches, const std::optional<std::string>& csv, ResultFile& results) {
  const int launches = options.launches.value_or(options.effort().launches);
  results.context["launches"] = launches;
  if (!shapes.input().path().empty()) results.context["input"] = shapes.input().path();
  const Context here = machine_context();
  const Context identity = run_identity(batches, launches, here);
  const bool was_resumed = take_up_partial_file(options, identity, results);
  try {
    launch_all(line, batches, launches, results);
    complete_context(options, here, results.context);
  } catch (const Stopped& stop) {
    complete_context(options, here, results.context);
    stop_short(results, identity, options.out, was_resumed, stop.what());
  }
  if (results.benchmarks.empty() && results.failed.empty() && count_right_on_host(results.skipped) == 0) {
    const UntimedCase& first = results.skipped.front();
    const bool lacks_gpu = first.reason.starts_with("no GPU");
    throw InputError("nothing could be run: every case was skipped, such as " + first.name + " (" +
                     first.reason + ")" +
                     (lacks_gpu ? "; --device host checks them on the CPU, untimed" : ""));
  }
  if (const auto cause = untimed_shape(results, shapes.has_own_shape()); cause && results.failed.empty())
    stop_short(results, identity, options.out, was_resumed, *cause);

  print_table(results, options.out);
  write_file(options.out, to_json(results));
  if (!is_standard_output(options.out)) std::cerr << "wrote " << escape_controls(options.out) << '\n';
  if (was_resumed) std::filesystem::remove(partial_path(options.out));
  if (csv) {
    write_file(*csv, results_csv({{std::filesystem::path(options.out).filename().string(),
                                   commit_of(results.context), &results}}));
    std::cerr << "wrote " << escape_controls(*csv) << '\n';
  }
  return results.failed.empty() ? exit_ok : exit_failed;
}

}  // namespace

int run_command(CommandLine& line) {
  RunOptions options;
  declare_options(line, options);
  const ShapeFlags shapes(line);
  const GpuFlags gpu(line);
  LauncherFlags launcher(line, LauncherFlags::Lists::bytes_and_ranks);
  line.parse();
  options.gpu_arguments = gpu.arguments();
  check_not_an_input("--out", options.out, shapes.input_files());
  const std::optional<std::string> csv = take_csv_name(options);
  check_options(options);
  if (csv) check_not_an_input("--out", options.out, shapes.input_files());
  check_output_name("--out", options.out, "JSON");
  const CaseFilter filter(options.filter);

  ResultFile results;
  const std::vector<BenchmarkBinary> binaries = binaries_to_run(options, shapes, launcher, results);
  const std::vector<Batch> batches = plan_batches(binaries, filter, results);
  if (batches.empty() && results.failed.empty()) {
    if (!results.skipped.empty())
      throw InputError("no MPI case can be run: " + results.skipped.front().reason);
    if (options.filter.empty())
      throw InputError(
          "no binary listed a case: --binary takes a program built on wavebench's harness or on Google "
          "Benchmark");
    if (std::ranges::all_of(binaries, &BenchmarkBinary::is_plain))
      throw InputError("no case matches the filter " + quote(options.filter) +
                       ": --list without --filter shows them all");
    throw InputError("no case in the " + to_string(options.cases()) + " suite matches the filter " +
                     quote(options.filter) + ": 'wavebench run --suite full --list' shows them all");
  }
  if (options.list) {
    for (const Batch& batch : batches) std::cout << join(batch.names, "\n") << '\n';
    for (const UntimedCase& item : results.failed)
      std::cerr << escape_controls(item.name + ' ' + item.reason) << '\n';
    return results.failed.empty() ? exit_ok : exit_failed;
  }

  const DeferredSignals signals;
  // Within `signals`, so that an error is shown before a signal ends the process.
  return run_program("wavebench", [&] { return measure(line, options, shapes, batches, csv, results); });
}

}  // namespace wavebench
