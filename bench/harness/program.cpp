#include "bench/harness/program.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>
#include <set>

#include "bench/harness/case_runner.h"
#include "bench/harness/context.h"
#include "bench/harness/memory.h"
#include "bench/harness/profile_run.h"
#include "bench/harness/seed.h"
#include "results/case_filter.h"
#include "results/result_json.h"
#include "results/survey_text.h"
#include "results/terminal_table.h"
#include "results/untimed_shape.h"
#include "system/output_file.h"
#include "system/partial_file.h"
#include "system/shell_command.h"
#include "system/threads.h"

namespace wavebench {
namespace {

struct Options {
  Suite suite = Suite::full;
  std::vector<std::string> names;
  std::string checkpoint;
  bool skips_probes = false;
  bool describes = false;
};

void declare_options(CommandLine& line, Options& options) {
  const auto set_suite = [&options](const std::string& text) { options.suite = parse_suite(text); };
  line.option_with("--suite", "NAME", set_suite, "quick or full").shows_default("full");
  line.option("--case", "NAME", options.names, "Runs only the case of exactly this name; may be repeated");
  line.option("--checkpoint", "FILE", options.checkpoint,
              "Saves the results before each case, with that case as the last failure");
  line.flag("--no-probes", options.skips_probes, "Does not look for faults of the platform");
  line.flag("--describe", options.describes, "Says in JSON what kind of benchmark binary this is");
  line.footer(benchmark_flags_help());
}

/// What `wavebench run` and `compare --ab` ask first. A program's kind is the flag that they may then give
/// it, so it is found by offering the program those flags.
int print_description(BenchmarkProgram& program, const std::string& name,
                      std::vector<std::string> arguments) {
  std::erase(arguments, "--help");
  arguments.insert(arguments.end(), {"--names-only", "--require-gpu"});
  CommandLine line(name, program.description(), arguments);
  program.declare_flags(line);
  line.parse_known();
  const char* kind = line.given("--names-only") ? "mpi" : line.given("--require-gpu") ? "gpu" : "cpu";
  if (program.reports()) {
    std::cout << R"({"wavebench_program": 1, "kind": ")" << kind << R"(", "pins_threads": )"
              << (program.pins_threads() ? "true" : "false") << "}\n";
  }
  return exit_ok;
}

std::vector<Case> choose_cases(std::vector<Case> cases, const Options& options, const std::string& pattern) {
  std::set<std::string> known;
  for (const Case& item : cases) {
    if (!known.insert(item.name).second) throw Error("two cases are named " + quote(item.name));
  }
  const std::string advice = ": --benchmark_list_tests lists them";
  for (const std::string& name : options.names) {
    if (!known.contains(name)) throw InputError("no case is named " + quote(name) + advice);
  }
  const CaseFilter filter(pattern);
  const std::set<std::string> names(options.names.begin(), options.names.end());
  std::erase_if(cases, [&](const Case& item) {
    const bool wanted =
        names.empty() ? item.quick || options.suite == Suite::full : names.contains(item.name);
    return !wanted || !filter.matches(item.name);
  });
  if (cases.empty() && !pattern.empty())
    throw InputError("no case matches the filter " + quote(pattern) + advice);
  return cases;
}

Context make_context(BenchmarkProgram& program, const Options& options, const BenchmarkFlags& flags) {
  Context context = machine_context();
  context["suite"] = to_string(options.suite);
  program.describe(context);
  for (const auto& [key, value] : flags.context) {
    if (!context.emplace(key, value).second) {
      throw InputError("--benchmark_context cannot set " + quote(key) + ", which is taken: use another key");
    }
  }
  return context;
}

void save_checkpoint(const std::string& path, ResultFile so_far, const Case& next) {
  so_far.fail(next.name, "the process ended during this case");
  write_file(path, to_json(so_far));
}

/// Gives each failure the command that runs its case alone.
ResultFile with_commands(ResultFile results, const std::vector<std::string>& arguments) {
  for (UntimedCase& item : results.failed) {
    std::vector<std::string> words = without_options(arguments, {"--case", "--checkpoint"});
    words.push_back("--case=" + item.name);
    item.reason += repeat_mark + own_command(words);
  }
  return results;
}

void publish(const ResultFile& results, const BenchmarkFlags& flags, const std::string& program) {
  if (!flags.out.empty()) write_file(flags.out, flags.json_out ? to_json(results) : result_table(results));
  std::cout << (flags.json_display ? to_json(results) : surveys_text(results));
  for (const UntimedCase& item : results.failed) {
    std::cerr << program << ": " << escape_controls(item.name + " failed: " + item.reason) << '\n';
  }
}

/// Throws if nothing ran of a shape that was asked for. What did run is kept beside --benchmark_out.
void require_every_shape(ResultFile results, const BenchmarkFlags& flags, const CommandLine& line) {
  const bool chose_sizes = std::ranges::any_of(
      std::array{"--samples", "--taps", "--input", "--scales", "--freqs", "--wavelet", "--mask-file"},
      [&](const char* flag) { return line.given(flag); });
  const std::optional<std::string> cause = untimed_shape(results, chose_sizes);
  if (!cause || !results.failed.empty()) return;
  results.context["partial"] = true;
  if (flags.json_display) std::cout << to_json(results);
  if (flags.out.empty() || results.benchmarks.empty()) throw Error(*cause);
  throw Error(*cause + "; " +
              save_partial(flags.out, flags.json_out ? to_json(results) : result_table(results)));
}

int run(const std::string& name, std::vector<std::string> arguments, BenchmarkProgram& program) {
  if (std::ranges::count(arguments, "--describe") > 0) return print_description(program, name, arguments);
  const BenchmarkFlags flags = take_benchmark_flags(arguments);
  CommandLine line(name, program.description(), arguments);
  Options options;
  declare_options(line, options);
  program.declare_flags(line);
  line.parse();
  first_seed();  // A bad one is bad usage, and not every case's failure.

  const std::vector<Case> cases = choose_cases(program.cases(options.suite), options, flags.filter);
  const bool reports = program.reports();
  if (flags.list) {
    for (const Case& item : cases) {
      if (reports) std::cout << item.name << '\n';
    }
    return exit_ok;
  }
  if (cases.empty()) throw InputError("the " + to_string(options.suite) + " suite has no cases here");
  if (program.profiles()) {
    if (!flags.out.empty() || flags.json_display || !options.checkpoint.empty())
      throw InputError("--profile has no results for --benchmark_out, --benchmark_format or --checkpoint");
    return profile_only_case(cases, name);
  }
  if (flags.interleave && !program.may_shuffle()) {
    throw InputError("random interleaving would give each process another order: leave it out");
  }
  program.together([&] {
    if (reports && !flags.out.empty()) {
      check_not_an_input("--benchmark_out", flags.out, program.input_files());
      check_writable(flags.out);
    }
    if (reports && !options.checkpoint.empty()) check_writable(options.checkpoint);
  });

  initialise_benchmark_library(flags);
  const BeforeCase before_case = [&](const ResultFile& so_far, const Case& next) {
    std::cout.flush();
    program.together([&] {
      if (reports && !options.checkpoint.empty()) save_checkpoint(options.checkpoint, so_far, next);
    });
  };
  ResultFile results = run_cases(cases, flags, make_context(program, options, flags),
                                 reports && !flags.json_display, before_case);
  if (!options.skips_probes) results.findings = program.findings();
  if (options.names.empty()) require_every_shape(results, flags, line);
  // A program that a launcher places cannot say how it was launched.
  if (reports) publish(program.pins_threads() ? with_commands(results, arguments) : results, flags, name);
  return results.failed.empty() ? exit_ok : exit_failed;
}

}  // namespace

int benchmark_main(int argc, char** argv, BenchmarkProgram& program) {
  if (argc < 1) return exit_bad_input;
  if (program.pins_threads()) restart_with_pinned_threads(argv);
  keep_freed_memory();
  const std::string name = escape_controls(std::filesystem::path(argv[0]).filename().string());
  return run_program(name, [&] { return run(name, {argv + 1, argv + argc}, program); });
}

}  // namespace wavebench
