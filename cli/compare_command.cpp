#include <algorithm>
#include <array>
#include <filesystem>
#include <future>
#include <iostream>

#include "cli/commands.h"
#include "compare/comparison_output.h"
#include "core/error.h"
#include "core/text.h"
#include "launch/interleaved_flags.h"
#include "results/case_filter.h"
#include "results/result_json.h"
#include "system/output_file.h"
#include "system/partial_file.h"
#include "system/text_decoder.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view name;
  std::string_view extension;
  std::string (*write)(const Comparison&);
};

constexpr std::array formats{
    Format{"table", ".txt", comparison_table}, Format{"json", ".json", comparison_json},
    Format{"markdown", ".md", comparison_markdown}, Format{"junit", ".xml", comparison_junit}};

struct CompareFlags {
  std::string base;
  std::string next;
  bool interleaved = false;
  std::string filter;
  std::vector<std::string> outs;
  const Format* display = formats.data();
  CompareOptions gate;
};

const Format& format_named(const std::string& name) {
  const auto* format = std::ranges::find(formats, name, &Format::name);
  if (format == formats.end())
    throw InputError("--format takes table, json, markdown or junit, not " + quote(name));
  return *format;
}

const Format& format_of(const std::string& out) {
  const auto* format =
      std::ranges::find(formats, fold_case(fs::path(out).extension().string()), &Format::extension);
  if (format == formats.end()) {
    throw InputError("--out takes a name that ends in .json, .md, .xml or .txt, not " + quote(out) +
                     ": --format chooses what goes to standard output");
  }
  return *format;
}

void declare_options(CommandLine& line, CompareFlags& options) {
  using Text = const std::string&;
  line.option("BASE", "PATH", options.base,
              "The result file to compare with; with --ab, a folder of binaries")
      .required();
  line.option("NEW", "PATH", options.next, "The result file, or the folder, to judge").required();
  line.flag("--ab", options.interleaved,
            "Runs two builds in interleaved pairs, which withstands a noisy machine");
  add_threshold_flag(line, options.gate.threshold, "The least change that counts");
  line.option("--filter", "REGEX", options.filter, "Compares only the cases that match");
  line.flag("--fail-on-inconclusive", options.gate.fail_on_inconclusive,
            "Exits with 2 if any case is inconclusive");
  line.flag("--fail-on-missing", options.gate.fail_on_missing,
            "Exits with 1 if a case is missing or newly skipped");
  line.option("--out", "FILE", options.outs, "Writes .json, .md, .xml (JUnit) or .txt as well; repeatable");
  line.option_with(
          "--format", "NAME", [&options](Text text) { options.display = &format_named(text); },
          "Of standard output: table, json, markdown or junit")
      .shows_default("table");
  line.footer(
      "Exit status: 0 passed; 1 a case is slower, newly failed or less accurate; 2 nothing could be "
      "decided.\n\n"
      "Examples:\n"
      "  wavebench compare --ab ../main/build/release/bin build/release/bin --filter tiny\n"
      "  wavebench compare base.json new.json --out comparison.md     (each from: run --launches 12)");
}

void check_outputs(const CompareFlags& options, std::vector<std::string> inputs) {
  inputs.insert(inputs.end(), {options.base, options.next});
  for (const std::string& out : options.outs) {
    format_of(out);
    check_not_an_input("--out", out, inputs);
    check_writable(out);
  }
}

ResultFile read_side(const std::string& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    throw InputError(quote(path) + " is a folder, not a result file: add --ab to run the binaries in it");
  }
  return read_result_file(path);
}

bool has_match(const ResultFile& file, const CaseFilter& filter) {
  const auto matches = [&](const auto& item) { return filter.matches(item.name); };
  return std::ranges::any_of(file.benchmarks, matches) || std::ranges::any_of(file.failed, matches) ||
         std::ranges::any_of(file.skipped, matches);
}

Comparison compare_files(const CompareFlags& options) {
  if (options.base == "-" && options.next == "-") throw InputError("only one file can be standard input");
  const CaseFilter filter(options.filter);
  // Parsing is nearly all of the work, so the files are read side by side.
  std::future<ResultFile> next =
      std::async(std::launch::async | std::launch::deferred, read_side, options.next);
  const ResultFile base = read_side(options.base);
  const ResultFile now = next.get();
  if (!options.filter.empty() && !has_match(base, filter) && !has_match(now, filter)) {
    throw InputError("no case in either file matches the filter " + quote(options.filter));
  }
  return compare(base, now, options.gate, filter);
}

int publish(const Comparison& comparison, const CompareFlags& options) {
  // Standard output comes first, so that the verdicts are not lost if the disk has filled meanwhile.
  std::cout << options.display->write(comparison) << std::flush;
  for (const std::string& out : options.outs) write_file(out, format_of(out).write(comparison));

  const GateOutcome result = outcome(comparison);
  if (result == GateOutcome::passed) return exit_ok;
  if (result == GateOutcome::undecided || options.display->write != comparison_table) {
    std::cerr << "wavebench: " << quote(options.next) << " against " << quote(options.base) << ": "
              << headline(comparison) << '\n';
  }
  return result == GateOutcome::failed ? exit_failed : exit_bad_input;
}

/// Shows and saves a partial comparison, unless it is empty, and throws the cause.
[[noreturn]] void stop_short(const Comparison& comparison, const CompareFlags& options, std::string cause) {
  if (!comparison.cases.empty() || !comparison.newly_failed.empty() || !comparison.added.empty()) {
    std::cout << options.display->write(comparison) << std::flush;
    for (const std::string& out : options.outs)
      cause += "; " + save_partial(out, format_of(out).write(comparison));
  }
  throw Error(cause);
}

}  // namespace

void add_threshold_flag(CommandLine& line, double& fraction, const std::string& help) {
  const auto set = [&fraction](const std::string& text) {
    const double percent =
        parse_number(text.ends_with('%') ? text.substr(0, text.size() - 1) : text).value_or(-1);
    if (!(percent >= 0 && percent <= 1e6))
      throw InputError("--threshold takes a percentage from 0, such as 5, not " + quote(text));
    fraction = percent / 100;
  };
  line.option_with("--threshold", "PERCENT", set, help).shows_default("5");
}

int compare_command(CommandLine& line) {
  CompareFlags options;
  declare_options(line, options);
  const InterleavedFlags interleaved(line);
  line.parse();
  if (const auto flag = interleaved.first_given(); flag && !options.interleaved) {
    throw InputError(*flag + " applies only with --ab: result files are compared as they were recorded");
  }
  check_outputs(options, interleaved.input_files());

  if (!options.interleaved) return publish(compare_files(options), options);
  std::optional<DeferredSignals> signals;
  // Within `signals`, so that an error is shown before a signal ends the process.
  return run_program("wavebench", [&] {
    const auto [comparison, shortfall] =
        interleaved.compare(options.base, options.next, options.filter, options.gate, signals);
    if (shortfall) stop_short(comparison, options, *shortfall);
    return publish(comparison, options);
  });
}

}  // namespace wavebench
