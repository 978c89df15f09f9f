#include <algorithm>
#include <iostream>
#include <optional>
#include <tuple>

#include "cli/commands.h"
#include "cli/mpi_validation.h"
#include "cli/platform_summary.h"
#include "core/error.h"
#include "core/text.h"
#include "engines/engines.h"
#include "flags/engine_flags.h"
#include "flags/output_name.h"
#include "gpu/runtime.h"
#include "results/terminal_table.h"
#include "system/child_process.h"
#include "system/output_file.h"
#include "system/progress.h"
#include "system/shell_command.h"
#include "validate/conformance_text.h"
#include "validate/validation_json.h"

namespace wavebench {
namespace {

using std::to_string;

// It leaves room for a sanitizer on a machine several times slower than usual.
constexpr double case_seconds = 600;

std::vector<EngineInfo> chosen_engines(const std::vector<std::string>& names) {
  if (names.empty()) return all_engines();
  std::vector<EngineInfo> engines;
  for (const std::string& name : names) {
    if (std::ranges::count(engines, name, &EngineInfo::name) == 0) engines.push_back(find_engine(name));
  }
  return engines;
}

/// Returns why it did so, or nothing.
std::string fall_back_to_host(std::span<const EngineInfo> engines, EngineOptions& options) {
  if (std::ranges::none_of(engines, &EngineInfo::uses_gpu)) return "";
  // CUDA does not work in the child of a process that has started it.
  std::string why;
  const auto search = [&](const MessageSink& send) {
    send({"no-gpu", {gpu::why_no_gpu(options.device_index)}});
  };
  if (const auto death = run_forked(search, [&](const ChildMessage& message) { why = message.word(0); }))
    throw Error("the search for a GPU " + *death);
  if (!why.empty()) options.device = Device::host;
  return why;
}

/// The engines' turn may come only after hours of --soak. One that crashes here will do so again then.
void refuse_unknown_variant(std::span<const EngineInfo> engines, ConformanceOptions options,
                            bool chose_device, double timeout_seconds) {
  if (options.engine.variant.empty()) return;
  if (!chose_device) fall_back_to_host(engines, options.engine);
  std::ignore = run_forked([&](const MessageSink&) { check_variant(engines, options); },
                           [](const ChildMessage&) {}, timeout_seconds);
}

std::vector<ConformanceResult> run_with_progress(std::span<const EngineInfo> engines,
                                                 ConformanceOptions options, double timeout_seconds) {
  std::optional<Progress> progress;
  options.progress = [&](const std::string& name, std::int64_t done, std::int64_t total) {
    if (!progress) progress.emplace("validate", total);
    progress->update(done, name);
  };
  return run_isolated_conformance(engines, options, timeout_seconds);
}

std::string repeat_command(const ConformanceResult& result, const CaseNote& failure,
                           const ConformanceOptions& options) {
  std::vector<std::string> words{"validate", "--engine", result.engine};
  if (!result.variant.empty()) words.insert(words.end(), {"--variant", result.variant});
  if (result.on_host) words.insert(words.end(), {"--device", "host"});
  if (options.engine.threads != 0)
    words.insert(words.end(), {"--threads", to_string(options.engine.threads)});
  for (const auto& [name, value] :
       select_settings(find_engine(result.engine).settings, options.engine.settings))
    words.insert(words.end(), {"--set", name + "=" + to_string(value)});
  if (options.seed != 0) words.insert(words.end(), {"--seed", to_string(options.seed)});
  if (!failure.name.empty()) words.insert(words.end(), {"--case", failure.name});
  return own_command(words);
}

}  // namespace

int validate_command(CommandLine& line) {
  if (without_options(line.arguments(), {"--against"}) != line.arguments()) return against_command(line);
  return validate_and_tell(
      line, [] {}, [] {});
}

int validate_and_tell(CommandLine& line, const std::function<void()>& begins,
                      const std::function<void()>& is_cut_short) {
  std::vector<std::string> names;
  std::optional<std::string> path;
  std::optional<double> timeout;
  ConformanceOptions options;
  line.option("--engine", "NAME", names, "An engine to check; may be repeated").shows_default("all");
  line.option("--out", "FILE.json", path, "Write the results here too");
  line.option("--case", "TEXT", options.case_filter, "Only the cases with this text in their names");
  line.option("--seed", "N", options.seed, "Draw other masks, signals, shapes and MPI cases");
  line.option("--timeout", "SECONDS", timeout, "Fails an engine's case, or an MPI call, that takes longer")
      .shows_default(format_number(case_seconds) + " for a case, 10 for a call");
  add_engine_flags(line, options.engine, "1, 3 and all, in turn", "each in turn", "gpu, or host without one");
  const auto keep_failures = [&](const PlatformResult& so_far) {
    if (path) write_file(*path, validation_json({}, options, &so_far));
    is_cut_short();
    print_platform(std::cerr, so_far, line.arguments());
  };
  MpiValidation mpi(line, {begins, keep_failures});
  line.footer(
      "An error ratio is the worst error over its limit: up to 1 passes. docs/accuracy.md has the rule.\n"
      "To judge another program's output: wavebench validate --against RESULT.npy SIGNAL [mask flags]\n"
      "'wavebench validate --against RESULT.npy --help' lists those flags.");
  line.parse();

  if (!(timeout.value_or(1) > 0)) throw InputError("--timeout must be above 0 seconds");
  const std::vector<EngineInfo> engines = chosen_engines(names);
  for (const auto& [name, value] : options.engine.settings) check_setting(engines, name, value);
  if (!mpi.excludes_engines()) {
    check_conformance_options(options);
    refuse_unknown_variant(engines, options, line.given("--device"), timeout.value_or(case_seconds));
  }
  if (path) {
    check_output_name("--out", *path, "JSON");
    check_writable(*path);
  }
  const std::optional<PlatformResult> checked =
      mpi.run(!names.empty() || !options.case_filter.empty() || !options.engine.variant.empty() ||
                  !options.engine.settings.empty(),
              options.seed, timeout);
  if (const std::optional<int> status = mpi.early_exit()) return *status;
  const PlatformResult* platform = checked ? &*checked : nullptr;
  std::vector<ConformanceResult> results;
  if (!mpi.excludes_engines()) {
    const std::string why = line.given("--device") ? "" : fall_back_to_host(engines, options.engine);
    results = run_with_progress(engines, options, timeout.value_or(case_seconds));
    if (!why.empty()) std::cerr << why << ", so GPU engines were checked on the host layer\n";
  }

  std::ostream& out = path == "-" ? std::cerr : std::cout;
  if (!results.empty()) out << align_columns(conformance_table(results));
  for (const ConformanceResult& result : results) {
    out << conformance_reasons(
        result, [&](const CaseNote& failure) { return repeat_command(result, failure, options); });
  }
  if (platform != nullptr) print_platform(out << (results.empty() ? "" : "\n"), *platform, line.arguments());

  const Verdict verdict = overall_verdict(results, platform);
  if (verdict == Verdict::skipped)
    throw Unavailable("nothing was validated: no chosen engine can run these cases here");
  if (path) write_file(*path, validation_json(results, options, platform));
  return verdict == Verdict::failed ? exit_failed : exit_ok;
}

}  // namespace wavebench
