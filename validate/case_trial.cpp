#include "validate/case_trial.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <thread>

#include "core/counter_random.h"
#include "core/error.h"
#include "reference/truth.h"
#include "validate/diagnosis.h"
#include "validate/guarded_rows.h"
#include "validate/output_check.h"
#include "validate/parallel_rows.h"
#include "validate/untouched_inputs.h"

namespace wavebench {
namespace {

using std::to_string;

// The rms limit bounds a mean. Over fewer samples than this, sound code can exceed it by chance.
constexpr std::int64_t least_rms_samples = 16;

std::string describe_run(const ConformanceRun& run, std::size_t index) {
  return "run " + to_string(index + 1) + " (samples " + to_string(run.range.begin) + ".." +
         to_string(run.range.end - 1) + (run.aligned ? ", aligned)" : ", unaligned)");
}

}  // namespace

template <Real T>
CaseTrial<T>::Input::Input(const ConformanceCase& conformance_case)
    : signal(conformance_case.signal(precision_of<T>)),
      is_noise(conformance_case.signal_kind == SignalKind::noise) {
  if (conformance_case.is_large) return;
  const MaskBank bank = conformance_case.bank.rounded(precision_of<T>);
  const AccuracyRule rule(signal, is_noise);
  truth.resize(bank.size());
  limits.resize(bank.size());
  for_each_row(bank.size(), 0, [&](std::int64_t mask) {
    truth[mask] = true_row(bank, mask, signal, conformance_case.runs.front().range);
    limits[mask] = rule.limits(bank, mask, precision_of<T>);
  });
}

template <Real T>
CaseTrial<T>::CaseTrial(const ConformanceCase& conformance_case)
    : case_(conformance_case), own_(case_), other_(case_.on_other_signal()) {}

template <Real T>
TrialOutcome CaseTrial<T>::run(const EngineInfo& engine, const EngineOptions& options) const {
  // Each serves several runs, so that new samples arrive at an old address. The aligned one has no guards,
  // which would hide a stray read from AddressSanitizer.
  Buffer<T> aligned_signal(case_.samples);
  GuardedRows<T> unaligned_signal(1, case_.samples, false);
  std::vector<T> signal(own_.signal.size());
  std::optional<GuardedRows<T>> output;
  // After the buffers, so that a thread of its own ends before they go.
  const Plan plan{private_copy(case_.bank), case_.samples, precision_of<T>, options};
  const std::unique_ptr<Engine> planned = engine.plan(plan);
  if (!planned) throw Error("its plan function returned no engine");

  TrialOutcome outcome;
  for (std::size_t index = 0; index < case_.runs.size() && outcome.failure.empty(); ++index) {
    const ConformanceRun& run = case_.runs[index];
    const std::span<T> given = run.aligned ? aligned_signal.span() : unaligned_signal.values();
    std::ranges::transform(input_of(run).signal, signal.begin(),
                           [&](double x) { return static_cast<T>(x * run.gain); });
    std::ranges::copy(signal, given.begin());
    const std::span<T> rows =
        output.emplace(case_.bank.size(), run.range.size() * case_.bank.components(), run.aligned).values();
    if (run.starts_as_junk) fill_with_junk(run, rows, output->stride());

    planned->run(given, run.range, rows, output->stride());

    const std::vector<T> on_return(rows.begin(), rows.end());
    const CheckResult result = judge(run, signal, on_return, output->stride());
    outcome.error_ratio = std::max(outcome.error_ratio, result.error_ratio);
    if (!result.passed()) std::this_thread::sleep_for(late_work_patience);
    std::optional<std::string> fault = modified_signal<T>(signal, given);
    if (!fault) fault = modified_masks(case_.bank, plan.bank);
    if (!fault && std::memcmp(on_return.data(), rows.data(), rows.size_bytes()) != 0) fault = late_work;
    outcome.has_cause = fault.has_value();
    if (const auto guard = output->damaged_guard(); guard && !fault) {
      fault = "wrote outside its rows, at value " + to_string(*guard) +
              " of an output with a row stride of " + to_string(output->stride());
    } else if (!result.passed() && !fault) {
      fault = describe(result) + (run.starts_as_junk ? "; the output started as finite junk" : "");
      if (const std::string suspicion = planned->suspicion(); !suspicion.empty()) *fault += "; " + suspicion;
      outcome.has_cause = !result.cause.empty();
      outcome.shows_period = result.shows_period;
    }
    if (fault) outcome.failure = describe_run(run, index) + ": " + *fault;
  }
  return outcome;
}

// Of the size of each row's results: smaller junk would be within the limit, and larger could be told apart.
template <Real T>
void CaseTrial<T>::fill_with_junk(const ConformanceRun& run, std::span<T> output,
                                  std::int64_t row_stride) const {
  for (std::int64_t mask = 0; mask < case_.bank.size(); ++mask) {
    double size = 0;
    for (const double tap : case_.bank.mask(mask)) size += std::abs(tap * case_.amplitude * run.gain);
    const CounterRandom random(case_.seed, RandomStream::positions, mask);
    for (std::int64_t i = 0; i < run.range.size() * case_.bank.components(); ++i) {
      output[mask * row_stride + i] = static_cast<T>((size > 0 ? size : 1) * random.symmetric(i));
    }
  }
}

template <Real T>
CheckResult CaseTrial<T>::judge(const ConformanceRun& run, std::span<const T> signal,
                                std::span<const T> output, std::int64_t row_stride) const {
  const Input& input = input_of(run);
  if (case_.is_large) {
    return check_output(case_.bank, signal, output, {run.range, row_stride, input.is_noise});
  }
  const int components = case_.bank.components();
  const std::int64_t skipped = (run.range.begin - case_.runs.front().range.begin) * components;
  std::vector<double> expected(static_cast<std::size_t>(run.range.size() * components));
  std::vector<RowErrors> rows;
  for (std::int64_t mask = 0; mask < case_.bank.size(); ++mask) {
    std::ranges::transform(std::span(input.truth[mask]).subspan(skipped, expected.size()), expected.begin(),
                           [&](double y) { return y * run.gain; });
    RowLimits limits{.max_error = input.limits[mask].max_error * std::abs(run.gain)};
    if (run.range.size() >= least_rms_samples)
      limits.rms_error = input.limits[mask].rms_error * std::abs(run.gain);
    rows.emplace_back(limits, mask, components).add(run.range.begin, expected, &output[mask * row_stride]);
  }
  CheckResult result = RowErrors::verdict(rows);
  if (!result.passed()) {
    const std::vector<double> samples(signal.begin(), signal.end());
    diagnose({case_.bank, samples, precision_of<T>, run.range,
              rows_in_memory(output, run.range, row_stride, components),
              input.is_noise && run.range.size() >= least_rms_samples},
             result);
  }
  return result;
}

template class CaseTrial<float>;
template class CaseTrial<double>;

}  // namespace wavebench
