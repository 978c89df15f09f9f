#include <algorithm>
#include <filesystem>
#include <iostream>
#include <optional>

#include "cli/commands.h"
#include "cli/outputs.h"
#include "compare/limit_output.h"
#include "compare/limits_from_run.h"
#include "compare/limits_refresh.h"
#include "flags/output_name.h"
#include "results/result_json.h"

namespace wavebench {
namespace {

struct CheckFlags {
  std::string result;
  std::string limits;
  std::string filter;
  double tolerance = 0.1;
  bool fail_on_uncovered = false;
};

// --write-limits names its file, unless --limits does.
void declare_write_flag(CommandLine& line, CheckFlags& options) {
  const bool has_limits = std::ranges::any_of(line.arguments(), [](const std::string& argument) {
    return argument == "--limits" || argument.starts_with("--limits=");
  });
  const auto set = [&options, has_limits](const std::string& path) {
    if (!has_limits) options.limits = path;
  };
  line.option_with(
      "--write-limits", has_limits ? "" : "FILE", set,
      "Makes a limits file of this run, and checks nothing; after --limits FILE, takes no value");
}

void declare_options(CommandLine& line, CheckFlags& options) {
  line.option("RESULT.json", "FILE", options.result, "The result file, of wavebench or another tool")
      .required();
  line.option("--limits", "FILE", options.limits, "The limits file to hold it to");
  declare_write_flag(line, options);
  const auto set_tolerance = [&options](const std::string& text) {
    options.tolerance = fraction_of("--tolerance", text);
  };
  line.option_with("--tolerance", "PERCENT", set_tolerance,
                   "What --write-limits allows beyond the run's own spread")
      .shows_default("10");
  line.option("--filter", "REGEX", options.filter,
              "Takes only the cases that match; with --write-limits, keeps the file's other limits");
  line.flag("--fail-on-uncovered", options.fail_on_uncovered, "Exits with 1 if a timed case has no limit");
  line.footer(
      "A limits file looks like this. Where limits overlap, the last one to give a key holds.\n"
      "  {\"wavebench_limits_schema\": 1, \"limits\": [\n"
      "    {\"name\": \"sort/1024\", \"reference\": 12.5, \"unit\": \"us\", \"upper\": \"+10%\"},\n"
      "    {\"pattern\": \"^copy/\", \"metric\": \"bytes_per_second\", \"min\": 20, \"unit\": \"GB/s\"}]}\n\n"
      "Exit status: 0 passed; 1 a value is outside its limit or absent, or a case failed; 2 bad input, or a\n"
      "partial run.\n\n"
      "Examples:\n"
      "  wavebench check good.json --write-limits limits.json\n"
      "  wavebench check results.json --limits limits.json --out check.xml");
}

bool holds_results(const std::string& path) {
  if (std::error_code ignored; path == "-" || !std::filesystem::is_regular_file(path, ignored)) return false;
  try {
    return !read_result_file(path).benchmarks.empty();
  } catch (const InputError&) {
    return false;
  }
}

// What --write-limits finds in its file. One that cannot be read may be replaced, but not refreshed.
std::optional<LimitsFile> old_limits(const std::string& path, bool refreshes) {
  if (std::error_code ignored; is_standard_output(path) || !std::filesystem::is_regular_file(path, ignored) ||
                               std::filesystem::is_empty(path, ignored))
    return std::nullopt;
  try {
    return read_limits(path);
  } catch (const InputError& error) {
    if (refreshes)
      throw InputError(std::string("--filter keeps the file's other limits, but ") + error.what());
    return std::nullopt;
  }
}

// Keeps the old file's other limits, or says that they are lost.
void allow_for_old_limits(const LimitsFile& old, bool refreshes, LimitsFromRun& made) {
  const RefreshedLimits refreshed = refresh_limits(old, made.file);
  if (refreshes) made.file = refreshed.file;
  if (old.has_loose_comments) made.notes.emplace_back("dropped the old file's // and /* */ comments");
  if (refreshed.untouched.empty()) return;
  const Limit& first = old.limits[refreshed.untouched.front()];
  made.notes.push_back(
      (refreshes ? "kept " : "dropped ") + count_text(refreshed.untouched.size(), "other limit") +
      " of the old file, such as that for " + quote(first.pattern ? first.pattern->text() : first.name) +
      (refreshes ? "" : "; with --filter, other limits are kept"));
}

int write_limits(const CommandLine& line, const CheckFlags& options, const CaseFilter& filter) {
  for (const std::string flag : {"--out", "--format", "--fail-on-uncovered"}) {
    if (line.given(flag))
      throw InputError(flag + " does not apply with --write-limits, which checks nothing");
  }
  check_not_an_input("--write-limits", options.limits, {options.result});
  check_output_name("--write-limits", options.limits, "JSON");
  if (holds_results(options.limits))
    throw InputError("--write-limits would replace the result file " + quote(options.limits));
  check_writable(options.limits);
  const ResultFile results = read_result_file(options.result);
  LimitsFromRun made;
  try {
    made = limits_from_run(results, options.tolerance, filter);
  } catch (const InputError& error) {
    throw InputError("cannot make limits of " + quote(options.result) + ": " + error.what());
  }
  const bool refreshes = line.given("--filter");
  if (const auto old = old_limits(options.limits, refreshes)) allow_for_old_limits(*old, refreshes, made);
  write_file(options.limits, to_json(made.file));
  for (const std::string& note : made.notes) std::cerr << "note: " << note << '\n';
  if (!is_standard_output(options.limits))
    std::cerr << "wrote " << count_text(made.file.limits.size(), "limit") << " to "
              << escape_controls(options.limits) << '\n';
  return exit_ok;
}

}  // namespace

int check_command(CommandLine& line) {
  CheckFlags options;
  declare_options(line, options);
  Outputs<LimitCheck> outputs(line, {check_table, check_json, check_markdown, check_junit, check_csv});
  line.parse();
  if (options.limits.empty())
    throw InputError("--limits FILE is required: --write-limits FILE makes one of a good run");
  const CaseFilter filter(options.filter);
  if (line.given("--write-limits")) return write_limits(line, options, filter);
  if (line.given("--tolerance"))
    throw InputError(
        "--tolerance applies only with --write-limits: a check takes its tolerances from the file");
  if (options.result == "-" && options.limits == "-") throw InputError("only one file can be standard input");
  outputs.check({options.result, options.limits});

  const LimitsFile limits = read_limits(options.limits);
  const LimitCheck check =
      check_limits(read_result_file(options.result), limits, {filter, options.fail_on_uncovered});
  return outputs.publish(check, quote(options.result) + " against " + quote(options.limits));
}

}  // namespace wavebench
