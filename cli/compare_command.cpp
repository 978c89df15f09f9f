#include <algorithm>
#include <cmath>
#include <filesystem>
#include <future>
#include <memory>

#include "cli/commands.h"
#include "cli/outputs.h"
#include "compare/comparison_output.h"
#include "compare/counter_gates.h"
#include "compare/limit_rules.h"
#include "core/error.h"
#include "core/text.h"
#include "launch/interleaved_flags.h"
#include "results/case_filter.h"
#include "results/result_json.h"
#include "system/unfinished_file.h"

namespace wavebench {
namespace {

namespace fs = std::filesystem;

using CompareOutputs = Outputs<Comparison>;

struct CompareFlags {
  std::string base;
  std::string next;
  bool interleaved = false;
  std::string filter;
  std::string limits;
  CompareOptions gate;
  std::vector<std::string> threshold_patterns;
};

// PERCENT, or PATTERN=PERCENT.
void add_threshold(CompareFlags& options, const std::string& text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos) {
    options.gate.threshold = fraction_of("--threshold", text);
    return;
  }
  const std::string& pattern = options.threshold_patterns.emplace_back(text.substr(0, equals));
  if (pattern.empty()) throw InputError("--threshold needs a pattern before the '=' in " + quote(text));
  const double tolerance = fraction_of("--threshold", text.substr(equals + 1));
  try {
    options.gate.rules.push_back({.pattern = CaseFilter(pattern), .tolerance = tolerance});
  } catch (const InputError& error) {
    throw InputError(std::string("--threshold: ") + error.what());
  }
}

// NAME[=PERCENT][:lower-is-worse or :higher-is-worse].
GateRule counter_rule(std::string text) {
  GateRule rule;
  if (text.ends_with(":lower-is-worse") || text.ends_with(":higher-is-worse")) {
    rule.higher_is_worse = text.ends_with(":higher-is-worse");
    text.erase(text.rfind(':'));
  }
  const std::size_t equals = text.rfind('=');
  rule.counter = text.substr(0, equals);
  if (rule.counter.empty()) throw InputError("--counter takes a counter's name, such as allocs_per_iter=0");
  if (equals == std::string::npos) return rule;
  if (const std::size_t colon = text.find(':', equals); colon != std::string::npos)
    throw InputError("--counter cannot end in " + quote(text.substr(colon)) + ": " + counter_direction_hint);
  rule.tolerance = fraction_of("--counter", text.substr(equals + 1));
  return rule;
}

std::optional<double> max_ratio_of(const std::string& text) {
  if (text == "off") return std::nullopt;
  const double ratio = parse_number(text).value_or(0);
  if (!(ratio > 1 && std::isfinite(ratio)))
    throw InputError("--max-ratio takes a number above 1, such as 3, or 'off', not " + quote(text));
  return ratio;
}

void declare_options(CommandLine& line, CompareFlags& options) {
  line.option("BASE", "PATH", options.base,
              "The result file to compare with; with --ab, a folder of binaries")
      .required();
  line.option("NEW", "PATH", options.next, "The result file, or the folder, to judge").required();
  line.flag("--ab", options.interleaved,
            "Runs two builds in interleaved pairs, which withstands a noisy machine");
  using Text = const std::string&;
  line.option_with(
          "--threshold", "[REGEX=]PERCENT", [&options](Text text) { add_threshold(options, text); },
          "The least change that counts, in all cases or in those that match; repeatable")
      .shows_default("5")
      .is_repeatable = true;
  add_max_ratio_flag(line, options.gate.max_ratio,
                     "A case is slower if every new sample is over this times every base sample");
  line.option_with(
          "--counter", "NAME[=PERCENT]",
          [&options](Text text) { options.gate.rules.push_back(counter_rule(text)); },
          "Fails if this counter rises, or if a throughput falls. End it in :lower-is-worse or "
          ":higher-is-worse to "
          "choose; repeatable")
      .is_repeatable = true;
  line.option("--limits", "FILE", options.limits,
              "Takes thresholds and counter gates from a limits file's tolerances");
  line.option("--filter", "REGEX", options.filter, "Compares only the cases that match");
  line.flag("--fail-on-inconclusive", options.gate.fail_on_inconclusive,
            "Exits with 2 if any case or gated counter is inconclusive");
  line.flag("--fail-on-missing", options.gate.fail_on_missing,
            "Exits with 1 if a case is missing or newly skipped, or a gated counter is gone");
  line.footer(
      "Exit status: 0 passed; 1 a case is slower, newly failed or less accurate, or a counter is worse; 2 "
      "nothing could be "
      "decided.\n\n"
      "Examples:\n"
      "  wavebench compare --ab ../main/build/release/bin build/release/bin --filter tiny\n"
      "  wavebench compare base.json new.json --out comparison.md     (each from: run --launches 12)");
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

int publish(Comparison comparison, const CompareFlags& options, const CompareOutputs& outputs) {
  if (options.gate.limits) {
    for (const std::string& sentence : unused_limit_advice(*options.gate.limits, comparison))
      comparison.advice.push_back(sentence);
  }
  for (const std::string& pattern : options.threshold_patterns) {
    const CaseFilter filter(pattern);
    if (std::ranges::none_of(comparison.cases, [&](const CaseComparison& item) {
          return comparison.options.matches(filter, item.name);
        }))
      comparison.advice.push_back("No compared case matches " + quote(pattern) +
                                  ", so its --threshold had no effect.");
  }
  return outputs.publish(comparison, quote(options.next) + " against " + quote(options.base));
}

/// Shows and saves a partial comparison, unless it is empty, and throws the cause.
[[noreturn]] void stop_short(const Comparison& comparison, const CompareOutputs& outputs, std::string cause) {
  if (!comparison.cases.empty() || !comparison.newly_failed.empty() || !comparison.added.empty())
    cause += outputs.write_partial(comparison);
  throw Error(cause);
}

}  // namespace

double fraction_of(const std::string& flag, const std::string& text) {
  const double percent =
      parse_number(text.ends_with('%') ? text.substr(0, text.size() - 1) : text).value_or(-1);
  if (!(percent >= 0 && percent <= 1e6))
    throw InputError(flag + " takes a percentage from 0 to 1000000, such as 5, not " + quote(text));
  return percent / 100;
}

void add_threshold_flag(CommandLine& line, double& fraction, const std::string& help) {
  const auto set = [&fraction](const std::string& text) { fraction = fraction_of("--threshold", text); };
  line.option_with("--threshold", "PERCENT", set, help).shows_default("5");
}

void add_max_ratio_flag(CommandLine& line, std::optional<double>& ratio, const std::string& help) {
  line.option_with(
          "--max-ratio", "RATIO", [&ratio](const std::string& text) { ratio = max_ratio_of(text); },
          help + "; or 'off'")
      .shows_default("3");
}

int compare_command(CommandLine& line) {
  CompareFlags options;
  declare_options(line, options);
  CompareOutputs outputs(
      line, {comparison_table, comparison_json, comparison_markdown, comparison_junit, comparison_csv});
  const InterleavedFlags interleaved(line);
  line.parse();
  if (const auto flag = interleaved.first_given(); flag && !options.interleaved) {
    throw InputError(*flag + " applies only with --ab: result files are compared as they were recorded");
  }
  outputs.check({options.base, options.next, options.limits});
  outputs.check(interleaved.input_files());
  if (line.given("--limits"))
    options.gate.limits = std::make_shared<const LimitFinder>(read_limits(options.limits).limits);

  if (!options.interleaved) return publish(compare_files(options), options, outputs);
  std::optional<DeferredSignals> signals;
  // Within `signals`, so that an error is shown before a signal ends the process.
  return run_program("wavebench", [&] {
    const auto [comparison, shortfall] =
        interleaved.compare(options.base, options.next, options.filter, options.gate, signals);
    if (shortfall) stop_short(comparison, outputs, *shortfall);
    return publish(comparison, options, outputs);
  });
}

}  // namespace wavebench
