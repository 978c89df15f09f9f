// Runs the conformance suite in child processes, so that one engine cannot take the others with it.
#include <algorithm>
#include <optional>

#include "core/error.h"
#include "core/text.h"
#include "system/child_process.h"
#include "validate/conformance.h"

namespace wavebench {
namespace {

using Results = std::vector<ConformanceResult>;

using NoteList = std::pair<const char*, std::vector<CaseNote> ConformanceResult::*>;
constexpr NoteList note_lists[] = {{"failed", &ConformanceResult::failed},
                                   {"skipped", &ConformanceResult::skipped},
                                   {"left-out", &ConformanceResult::left_out},
                                   {"delegated", &ConformanceResult::delegated}};

void send_conformance(std::span<const EngineInfo> engines, ConformanceOptions options,
                      const MessageSink& send) {
  using std::to_string;
  options.progress = [&](const std::string& name, std::int64_t done, std::int64_t total) {
    send({"progress", {name, to_string(done), to_string(total)}});
  };
  options.before_trial = [&](const std::string& result, const std::string& name) {
    send({"trial", {result, name}});
  };
  for (const ConformanceResult& result : run_conformance(engines, options)) {
    send({"result",
          {result.engine, result.variant, std::string(wavebench::to_string(result.precision)),
           result.on_host ? "host" : "", to_string(result.passed), format_number(result.error_ratio)}});
    for (const auto& [kind, notes] : note_lists) {
      for (const CaseNote& note : result.*notes)
        send({kind,
              {note.name, note.reason, note.has_cause ? "cause" : "", note.shows_period ? "period" : ""}});
    }
  }
}

/// What became of one child.
struct Attempt {
  Results results;
  bool is_done = false;
  Crash crash;  ///< Unless it was done. It names no result if no trial had begun.
};

/// Throws InputError if the suite refuses the options, or meets trouble with the machine.
Attempt attempt(std::span<const EngineInfo> engines, const ConformanceOptions& options,
                double timeout_seconds) {
  Attempt made;
  bool is_finding_truth = false;  // That time is not an engine's, so no timeout runs.
  const auto hear = [&](const ChildMessage& message) {
    const auto count = [&](std::size_t index) { return static_cast<std::int64_t>(message.number(index)); };
    is_finding_truth = message.kind == "progress";
    if (is_finding_truth && options.progress) options.progress(message.word(0), count(1), count(2));
    if (message.kind == "trial") made.crash = {message.word(0), {message.word(1), ""}};
    if (message.kind == "result") {
      made.results.push_back({.engine = message.word(0),
                              .variant = message.word(1),
                              .precision = parse_precision(message.word(2)),
                              .on_host = message.word(3) == "host",
                              .passed = count(4),
                              .error_ratio = message.number(5)});
    }
    for (const auto& [kind, notes] : note_lists) {
      if (message.kind == kind)
        (made.results.back().*notes)
            .push_back(
                {message.word(0), message.word(1), message.word(2) == "cause", message.word(3) == "period"});
    }
  };
  const std::optional<std::string> death =
      run_forked([&](const MessageSink& send) { send_conformance(engines, options, send); }, hear,
                 timeout_seconds, [&] { return is_finding_truth; });
  made.is_done = !death;
  made.crash.note.reason = death.value_or("");
  return made;
}

/// Starts again after each crash, which the next attempt reports in place of repeating it.
Results run_alone(const EngineInfo& engine, ConformanceOptions options, double timeout_seconds) {
  options.is_retry = true;
  for (;;) {
    const Attempt made = attempt({&engine, 1}, options, timeout_seconds);
    if (made.is_done) return made.results;
    if (made.crash.result.empty() ||
        std::ranges::count(options.crashes, made.crash.result, &Crash::result) > 0) {
      Results results;
      for (const Precision precision : options.precisions) {
        results.push_back({.engine = engine.name,
                           .variant = options.engine.variant,
                           .precision = precision,
                           .on_host = engine.uses_gpu && options.engine.device == Device::host,
                           .failed = {{options.case_filter, "outside any case, " + made.crash.note.reason}}});
      }
      return results;
    }
    options.crashes.push_back(made.crash);
  }
}

/// A kernel's fault, such as an illegal address, fails every later CUDA call of its process. So where several
/// engines failed on a device, each is judged in a process of its own, unless none then fails.
Results retry_on_fresh_devices(std::span<const EngineInfo> engines, const Results& together,
                               const ConformanceOptions& options, double timeout_seconds) {
  const auto is_suspect = [&](const EngineInfo& engine) {
    return engine.uses_gpu && std::ranges::any_of(together, [&](const ConformanceResult& result) {
             return result.engine == engine.name && !result.on_host && !result.failed.empty();
           });
  };
  if (std::ranges::count_if(engines, is_suspect) < 2) return together;
  Results results = together;
  bool fails_alone = false;
  for (const EngineInfo& engine : engines) {
    if (!is_suspect(engine)) continue;
    for (const ConformanceResult& result : run_alone(engine, options, timeout_seconds)) {
      fails_alone = fails_alone || !result.failed.empty();
      const auto earlier = std::ranges::find(results, result.name(), &ConformanceResult::name);
      if (earlier != results.end()) *earlier = result;
    }
  }
  return fails_alone ? results : together;
}

}  // namespace

Results run_isolated_conformance(std::span<const EngineInfo> engines, const ConformanceOptions& options,
                                 double timeout_seconds) {
  // Together, the engines share each case's truth.
  const Attempt together = attempt(engines, options, timeout_seconds);
  if (together.is_done) return retry_on_fresh_devices(engines, together.results, options, timeout_seconds);

  // Apart, none is blamed for memory that another has damaged.
  Results results;
  for (const EngineInfo& engine : engines) {
    for (ConformanceResult& result : run_alone(engine, options, timeout_seconds))
      results.push_back(std::move(result));
  }
  if (overall_verdict(results) == Verdict::failed) return results;
  const auto blamed = std::ranges::find(results, together.crash.result, &ConformanceResult::name);
  if (blamed == results.end()) throw Error("the suite " + together.crash.note.reason);
  blamed->failed.push_back(
      {together.crash.note.name, together.crash.note.reason + ", but not when tried again"});
  return results;
}

}  // namespace wavebench
