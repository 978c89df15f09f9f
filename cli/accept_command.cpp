// `wavebench accept` runs the commands validate and run into one folder, holds the times to limits, and
// reports.
#include <algorithm>
#include <filesystem>
#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/mpi_validation.h"
#include "compare/acceptance.h"
#include "compare/limit_output.h"
#include "core/error.h"
#include "core/text.h"
#include "core/wording.h"
#include "launch/mpi_binary.h"
#include "launch/run.h"
#include "mpi/job.h"
#include "report/report.h"
#include "report/writers.h"
#include "results/result_json.h"
#include "system/output_file.h"
#include "system/partial_file.h"
#include "system/shell_command.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

// What the OSU and Intel benchmarks time. The other cases time wavebench's own classes.
constexpr const char* standard_cases =
    "^mpi/(latency|bandwidth|message-rate|barrier|broadcast/ranks|allreduce/"
    "float|reduce|alltoall|overlap|put|get|"
    "accumulate|shared/(load|store))";

struct AcceptFlags {
  std::string out;
  std::optional<std::string> limits;
  std::string filter;
  bool is_strict = false;
  std::optional<int> launches;
  std::optional<double> min_seconds;
  std::optional<double> timeout_seconds;
  std::vector<std::string> for_validate;
};

void declare_options(CommandLine& line, AcceptFlags& options) {
  const auto pass_on = [&](const std::string& name, const char* value_name, const char* help) -> auto& {
    const auto add = [&options, name](const std::string& text) {
      options.for_validate.push_back(name + "=" + text);
    };
    return line.option_with(name, value_name, add, help);
  };
  line.option("--out", "DIR", options.out,
              "The folder for the report and the files, which all nodes must see")
      .required();
  line.option("--limits", "FILE", options.limits, "A limits file to hold the times to");
  line.flag("--strict", options.is_strict, "Fails on a platform finding too");
  line.option("--timeout", "SECONDS", options.timeout_seconds, "As for validate and run");
  line.group("Checking");
  pass_on("--soak", "DURATION", "Goes on checking with new seeds for this long, such as 2h");
  pass_on("--seed", "N", "Draws other arguments and data");
  pass_on("--mpi-case", "TEXT", "Only the checks with this text in their names; repeatable").is_repeatable =
      true;
  pass_on("--scratch", "DIR", "Where MPI-IO is tried").shows_default("that of --out");
  line.group("Measuring");
  line.option("--filter", "REGEX", options.filter,
              "Times the MPI cases that match, beside the survey of links")
      .shows_default("those of the OSU benchmarks");
  line.option("--launches", "K", options.launches, "Times that each case is launched").shows_default("3");
  line.option("--min-time", "SECONDS", options.min_seconds, "The least that a launch times a case for");
  line.footer(
      "Exit status: 0 passed; 1 wrong data, a crash, a slow link or rank, or a broken limit; 2 bad usage, or "
      "a "
      "step\ndid not finish.\n\n"
      "Examples:\n"
      "  wavebench accept --ranks 64 --launcher srun --out good\n"
      "  wavebench check good/results.json --write-limits limits.json\n"
      "  wavebench accept --ranks 64 --launcher srun --limits limits.json --out today");
}

/// Every file that a run writes.
struct AcceptanceFolder {
  explicit AcceptanceFolder(const fs::path& path)
      : root(path.string().starts_with('-') ? "." / path : path) {}

  std::vector<std::string> files() const {
    return {html, markdown, verdict, validation, results, partial_path(results), check};
  }

  void make(const std::optional<std::string>& limits) const {
    for (const std::string& file : files()) check_not_an_input("--out", file, {limits.value_or("")});
    std::error_code error;
    fs::create_directories(root, error);
    if (error)
      throw InputError("--out takes a folder, but " + quote(root.string()) +
                       " cannot be one: " + error.message());
  }

  /// Leaves nothing that could be taken for this run's.
  void clear() const {
    for (const std::string& file : files()) remove(file);
    const CaseFilter generated(R"(^MPI_\w+-\d+-seed-\d+\.c$)");
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(reproducers, absent)) {
      if (generated.matches(file.filename().string())) remove(file);
    }
  }

  static void remove(const fs::path& file) {
    if (std::error_code error; !fs::remove(file, error) && error)
      throw InputError("cannot remove the earlier " + quote(file.string()) + ": " + error.message());
  }

  fs::path root;
  std::string html = root / "report.html";
  std::string markdown = root / "report.md";
  std::string verdict = root / "verdict.txt";
  std::string validation = root / "validation.json";
  std::string results = root / "results.json";
  std::string check = root / "check.json";
  std::string reproducers = root / "reproducers";
};

class AcceptanceRun {
 public:
  AcceptanceRun(const AcceptFlags& options, const LauncherFlags& launcher, bool chose_checks)
      : options_(options), launcher_(launcher), folder_(options.out), filter_(case_pattern()) {
    if (options.limits) limits_ = read_limits(*options.limits);
    steps_ = {
        .is_strict = options.is_strict, .chose_checks = chose_checks, .chose_cases = !options.filter.empty()};
    steps_.validation.trouble = steps_.measurement.trouble = "it was not reached";
    if (limits_) steps_.limits.trouble = "nothing was measured";
  }

  int run() {
    refuse_idle_choices();
    folder_.make(options_.limits);
    // A launcher that forms no job would stop the benchmarks too.
    if (attempt(steps_.validation.trouble, [this] { validate(); }))
      attempt(steps_.measurement.trouble, [this] { measure(); });
    if (limits_ && steps_.measurement.result) attempt(steps_.limits.trouble, [this] { hold_to_limits(); });

    const Acceptance acceptance = judge_acceptance(steps_);
    std::cout << '\n' << acceptance_text(acceptance) << std::flush;
    write_reports();
    std::cerr << "wrote " << escape_controls(folder_.html) << '\n';
    if (acceptance.state() == Criterion::State::failed) return exit_failed;
    if (acceptance.state() == Criterion::State::undecided) return exit_bad_input;
    if (!limits_) {
      std::cerr << "To make limits of this run: "
                << own_command({"check", folder_.results, "--write-limits", "limits.json"}) << '\n';
    }
    return exit_ok;
  }

 private:
  /// A filter or a limit that is for no case would otherwise show only after hours of --soak.
  void refuse_idle_choices() const {
    if (options_.filter.empty() && !limits_) return;
    BenchmarkBinary binary{.path = binary_,
                           .arguments = {"--suite=" + to_string(suite_to_run({}, options_.filter))}};
    list_with_mpi(binary, launcher_);
    const std::vector<std::string> names = binary.list();
    const CaseFilter own(options_.filter);
    if (std::ranges::none_of(names, [&](const std::string& name) { return own.matches(name); }))
      throw InputError("no MPI case matches the filter " + quote(options_.filter) +
                       ": 'wavebench run --filter ^mpi/ --list' shows them all");
    ResultFile planned;
    for (const std::string& name : names) {
      if (filter_.matches(name)) planned.skipped.push_back({name, "it has not run yet"});
    }
    std::vector<CheckedValue> idle = limit_check_of(planned).values;
    std::erase_if(idle, [](const CheckedValue& item) { return item.verdict != LimitVerdict::unmatched; });
    if (idle.empty()) return;
    throw InputError(
        "--limits has " + count_text(idle.size(), "limit") + " for no case of this run, such as " +
        quote(idle.front().name) +
        ": correct the name, or give the --ranks, --bytes and --filter that they were made with");
  }

  /// A report comes first, so that there is one even if the process is killed. False if the step threw.
  bool attempt(std::string& trouble, const std::function<void()>& step) {
    trouble = "it was interrupted, or is still running";
    if (has_begun_) write_reports();
    try {
      step();
      trouble.clear();
      return true;
    } catch (const std::exception& error) {
      if (!has_begun_) throw;  // Bad usage leaves an earlier run as it is.
      trouble = error.what();
      std::cerr << "wavebench: " << escape_controls(trouble) << '\n';
      return false;
    }
  }

  int call(const std::string& name, const std::function<int(CommandLine&)>& command,
           std::vector<std::string> words) const {
    for (const std::string& word : launcher_.job_arguments()) words.push_back(word);
    if (options_.timeout_seconds) words.push_back("--timeout=" + format_number(*options_.timeout_seconds));
    CommandLine line("wavebench " + name, "", words);
    return command(line);
  }

  void validate() {
    std::vector<std::string> words{"--mpi=only", "--out=" + folder_.validation,
                                   "--reproducers=" + folder_.reproducers,
                                   "--scratch=" + folder_.root.string()};
    words.insert(words.end(), options_.for_validate.begin(), options_.for_validate.end());
    if (options_.is_strict) words.emplace_back("--strict");
    const auto begin = [this] {
      folder_.clear();
      has_begun_ = true;
      write_reports();
    };
    const auto take_result = [this] {
      steps_.validation.result =
          page::parse_validation_file(read_result_text(folder_.validation), folder_.validation);
    };
    const auto keep_failures = [&] {
      take_result();
      write_reports();
    };
    call(
        "validate", [&](CommandLine& line) { return validate_and_tell(line, begin, keep_failures); }, words);
    take_result();
  }

  /// The user's cases and the survey. A filter that chooses all, or all but some, has the survey already.
  std::string case_pattern() const {
    const CaseFilter own(options_.filter);
    if (own.text().starts_with('-') || own.text() == "all") return own.text();
    return "^mpi/links/|" + (options_.filter.empty() ? standard_cases : options_.filter);
  }

  void measure() {
    std::vector<std::string> words{"--binary=" + binary_.string(), "--filter=" + filter_.text(),
                                   "--out=" + folder_.results};
    if (options_.filter.empty()) words.emplace_back("--suite=quick");
    if (launcher_.bytes()) words.push_back("--bytes=" + *launcher_.bytes());
    if (options_.launches) words.push_back("--launches=" + std::to_string(*options_.launches));
    if (options_.min_seconds) words.push_back("--min-time=" + format_number(*options_.min_seconds));
    std::cout << '\n';
    if (call("run", run_command, words) != exit_bad_input) {
      steps_.measurement.result = read_result_file(folder_.results);
      return;
    }
    if (const std::string partial = partial_path(folder_.results); fs::exists(partial))
      steps_.measurement.result = read_result_file(partial);
    throw Error("it stopped early, and gave the cause on standard error");
  }

  /// Without --filter, a limit for a case that was not run is broken.
  LimitCheck limit_check_of(const ResultFile& results) const {
    return check_limits(results, limits_.value_or(LimitsFile{}),
                        {.filter = options_.filter.empty() ? CaseFilter("") : filter_});
  }

  void hold_to_limits() {
    const LimitCheck check = limit_check_of(steps_.measurement.result.value_or(ResultFile{}));
    write_file(folder_.check, check_json(check));
    steps_.limits.result = check;
  }

  void write_reports() const {
    page::ReportInput input{.acceptance = judge_acceptance(steps_)};
    if (steps_.validation.result) input.validations.push_back(*steps_.validation.result);
    if (steps_.measurement.result) input.sources.push_back({"results.json", *steps_.measurement.result});
    const page::Document document = page::make_report(input);
    write_file(folder_.verdict, acceptance_text(*input.acceptance));
    write_file(folder_.markdown, page::to_markdown(document));
    write_file(folder_.html, page::to_html(document));
  }

  const AcceptFlags& options_;
  const LauncherFlags& launcher_;
  AcceptanceFolder folder_;
  fs::path binary_ = executable_directory() / "bench_mpi";
  CaseFilter filter_;
  std::optional<LimitsFile> limits_;
  AcceptanceSteps steps_;
  bool has_begun_ = false;
};

}  // namespace

int accept_command(CommandLine& line) {
  AcceptFlags options;
  declare_options(line, options);
  const LauncherFlags launcher(line, LauncherFlags::Lists::bytes);
  line.parse();
  // What the benchmarks would refuse is refused now, and not after hours of --soak.
  if (options.out.empty() || options.out == "-")
    throw InputError("--out takes a folder, such as --out acceptance");
  if (launcher.ranks() < 2) throw InputError("--ranks must be at least 2, since one rank has no link");
  if (options.launches.value_or(1) < 1) throw InputError("--launches must be at least 1");
  check_times(options.timeout_seconds.value_or(1), options.min_seconds.value_or(0));
  if (mpi::find_launch().value_or(mpi::Launch{}).size > 1)
    throw InputError("'wavebench accept' starts its own MPI jobs: run it once, with --ranks and --launcher");
  if (const std::optional<std::string> reason = launcher.missing_library()) throw InputError(*reason);
  if (const std::optional<std::string> reason = missing_launcher(launcher.command()))
    throw InputError(*reason);
  return AcceptanceRun(options, launcher, line.given("--mpi-case")).run();
}

}  // namespace wavebench
