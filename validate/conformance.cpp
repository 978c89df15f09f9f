#include "validate/conformance.h"

#include <omp.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "reference/direct_engine.h"
#include "system/machine_trouble.h"
#include "validate/case_trial.h"
#include "validate/conformance_cases.h"

namespace wavebench {
namespace {

/// One variant of an engine in one precision, and its result so far.
struct Candidate {
  const EngineInfo* engine;
  ConformanceResult result;
  bool has_crashed = false;
};

std::vector<Candidate> list_candidates(std::span<const EngineInfo> engines,
                                       const ConformanceOptions& options) {
  std::vector<Candidate> candidates;
  const std::string& wanted = options.engine.variant;
  for (const EngineInfo& engine : engines) {
    const bool on_host = engine.uses_gpu && options.engine.device == Device::host;
    for (const std::string& variant : variants_of(engine, options.engine)) {
      if (!wanted.empty() && variant != wanted) continue;
      for (const Precision precision : options.precisions) {
        candidates.push_back({&engine, {engine.name, variant, precision, on_host}});
      }
    }
  }
  if (candidates.empty() && !wanted.empty() && !options.is_retry) {
    throw InputError("no chosen engine has a variant " + quote(wanted) +
                     " here: 'wavebench info' lists them");
  }
  return candidates;
}

/// One thread, a count that divides little evenly, and the whole machine.
std::set<int> thread_counts(const EngineInfo& engine, const ConformanceCase& conformance_case, int asked) {
  if (!engine.uses_threads || asked != 0) return {asked};
  const int all = std::max(2, omp_get_max_threads());
  if (conformance_case.is_large) return {all};
  return {1, 3, all};
}

template <Real T>
void try_candidate(Candidate& candidate, const ConformanceCase& conformance_case, const CaseTrial<T>& trial,
                   EngineOptions options) {
  const EngineInfo& engine = *candidate.engine;
  ConformanceResult& result = candidate.result;
  options.variant = result.variant;
  options.settings = select_settings(engine.settings, options.settings);
  for (const int threads : thread_counts(engine, conformance_case, options.threads)) {
    options.threads = threads;
    TrialOutcome outcome;
    try {
      outcome = trial.run(engine, options);
    } catch (const Unavailable& reason) {
      result.skipped.push_back({conformance_case.name, reason.what()});
      return;
    } catch (const WrongResult& fault) {
      outcome = {.failure = fault.what(), .has_cause = true};
    } catch (const std::exception& error) {
      if (const auto trouble = machine_trouble(error))
        throw Error("while trying " + engine.name + ", " + *trouble);
      outcome.failure = std::string("threw: ") + error.what();
    } catch (...) {
      outcome.failure = "threw something that is not a std::exception";
    }
    result.error_ratio = std::max(result.error_ratio, outcome.error_ratio);
    if (!outcome.failure.empty()) {
      const std::string where = engine.uses_threads ? "threads:" + std::to_string(threads) + ", " : "";
      result.failed.push_back(
          {conformance_case.name, where + outcome.failure, outcome.has_cause, outcome.shows_period});
      return;
    }
  }
  ++result.passed;
  const std::vector<std::string> workers =
      engine.workers_for(conformance_case.bank.lengths(), options.settings);
  if (std::ranges::count(workers, engine.name) == 0) {
    result.delegated.push_back({conformance_case.name, "only " + join(workers, " and ") + " ran"});
  }
}

/// Notes the reason, and returns true, if the candidate is not to be tried on this case.
bool is_excused(Candidate& candidate, const ConformanceCase& conformance_case,
                const ConformanceOptions& options) {
  ConformanceResult& result = candidate.result;
  const std::string& name = conformance_case.name;
  const auto crash = std::ranges::find(options.crashes, result.name(), &Crash::result);
  const std::string family = name.substr(0, name.find('/'));
  if (candidate.has_crashed) {
    result.skipped.push_back({name, "not tried after the crash or hang"});
  } else if (crash != options.crashes.end() && crash->note.name == name) {
    result.failed.push_back(crash->note);
    candidate.has_crashed = true;
  } else if (!conformance_case.suits(candidate.engine->cost_per_tap, options.has_whole_rows) &&
             !options.case_filter.starts_with(family)) {
    result.left_out.push_back(
        {name, "too slow where the time grows with the taps; --case " + family + " runs it"});
  } else {
    return false;
  }
  return true;
}

template <Real T>
void try_case(const ConformanceCase& conformance_case, std::vector<Candidate>& candidates,
              const ConformanceOptions& options) {
  std::optional<CaseTrial<T>> trial;
  for (Candidate& candidate : candidates) {
    if (candidate.result.precision != precision_of<T>) continue;
    if (is_excused(candidate, conformance_case, options)) continue;
    if (!trial) trial.emplace(conformance_case);
    if (options.before_trial) options.before_trial(candidate.result.name(), conformance_case.name);
    try_candidate(candidate, conformance_case, *trial, options.engine);
  }
}

std::vector<ConformanceCase> chosen_cases(Precision precision, const ConformanceOptions& options) {
  std::vector<ConformanceCase> cases = conformance_cases(precision, options.seed);
  std::erase_if(cases, [&](const auto& c) { return c.name.find(options.case_filter) == std::string::npos; });
  if (cases.empty()) {
    throw InputError("no conformance case has " + quote(options.case_filter) +
                     " in its name: docs/accuracy.md lists them");
  }
  return cases;
}

}  // namespace

std::string_view to_string(Verdict verdict) {
  if (verdict == Verdict::passed) return "passed";
  if (verdict == Verdict::incomplete) return "incomplete";
  return verdict == Verdict::failed ? "failed" : "skipped";
}

Verdict ConformanceResult::verdict() const {
  if (!failed.empty()) return Verdict::failed;
  const std::int64_t own = passed - std::ssize(delegated);
  if (passed == 0 || (own == 0 && !skipped.empty())) return Verdict::skipped;
  return own == 0 || own < std::ssize(skipped) ? Verdict::incomplete : Verdict::passed;
}

std::string ConformanceResult::name() const {
  return engine + (variant.empty() ? "" : "/" + variant) + "/" + std::string(to_string(precision)) +
         (on_host ? "/device:host" : "");
}

std::vector<std::string> variants_of(const EngineInfo& engine, const EngineOptions& options) {
  try {
    auto variants = engine.variants ? engine.variants(options) : std::vector<std::string>{};
    if (!variants.empty()) return variants;
  } catch (const Unavailable&) {
    return {options.variant};  // Planning will give the reason.
  }
  return {""};
}

Verdict overall_verdict(std::span<const ConformanceResult> results) {
  for (const Verdict verdict : {Verdict::failed, Verdict::passed, Verdict::incomplete}) {
    if (std::ranges::count(results, verdict, &ConformanceResult::verdict) > 0) return verdict;
  }
  return Verdict::skipped;
}

void check_conformance_options(const ConformanceOptions& options) {
  direct_engine().plan({MaskBank::from_real({{1.0}}), 1, Precision::f64, options.engine});
  if (options.case_filter.empty()) return;
  for (const Precision precision : options.precisions) chosen_cases(precision, options);
}

void check_variant(std::span<const EngineInfo> engines, const ConformanceOptions& options) {
  list_candidates(engines, options);
}

std::vector<ConformanceResult> run_conformance(std::span<const EngineInfo> engines,
                                               const ConformanceOptions& options) {
  // Options that no engine could take are the caller's fault, and must not count against these engines.
  check_conformance_options(options);
  std::vector<Candidate> candidates = list_candidates(engines, options);

  std::int64_t done = 0;
  for (const Precision precision : options.precisions) {
    const std::vector<ConformanceCase> cases = chosen_cases(precision, options);
    for (const ConformanceCase& conformance_case : cases) {
      if (options.progress) {
        options.progress(conformance_case.name, done++, std::ssize(cases) * std::ssize(options.precisions));
      }
      with_precision(precision, [&]<Real T>(T) { try_case<T>(conformance_case, candidates, options); });
    }
  }

  std::vector<ConformanceResult> results;
  std::ranges::transform(candidates, std::back_inserter(results), &Candidate::result);
  return results;
}

}  // namespace wavebench
