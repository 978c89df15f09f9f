#include "validate/case_trial.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <thread>

#include "core/counter_random.h"
#include "core/error.h"
#include "core/parallel_rows.h"
#include "validate/guarded_rows.h"
#include "validate/output_check.h"
#include "validate/true_columns.h"
#include "validate/untouched_inputs.h"

namespace wavebench {
namespace {

using std::to_string;

std::string describe_run(const ConformanceRun& run, std::size_t index, std::int64_t hop) {
  return "run " + to_string(index + 1) + (hop == 1 ? " (samples " : " (columns ") +
         to_string(run.range.begin) + ".." + to_string(run.range.end - 1) +
         (run.aligned ? ", aligned)" : ", unaligned)");
}

}  // namespace

template <Real T>
CaseTrial<T>::Input::Input(const ConformanceCase& conformance_case)
    : signal(conformance_case.signal(precision_of<T>)),
      is_noise(conformance_case.signal_kind == SignalKind::noise) {
  if (conformance_case.is_large) return;
  const MaskBank bank = conformance_case.bank.rounded(precision_of<T>);
  const std::int64_t samples = conformance_case.samples;
  truth.resize(conformance_case.signals * bank.size());
  limits.resize(truth.size());
  for_each_row(std::ssize(truth), 0, [&](std::int64_t row) {
    const auto own = std::span<const double>(signal).subspan(row / bank.size() * samples, samples);
    const std::int64_t mask = row % bank.size();
    truth[row] =
        true_columns(bank, mask, own, conformance_case.reduction, conformance_case.runs.front().range);
    limits[row] = AccuracyRule(own, is_noise).limits(bank, mask, precision_of<T>);
  });
}

template <Real T>
BatchPlan CaseTrial<T>::batch_of(const EngineOptions& options) const {
  return {
      {private_copy(case_.bank), case_.samples, precision_of<T>, options}, case_.reduction, case_.signals};
}

template <Real T>
CaseTrial<T>::CaseTrial(const ConformanceCase& conformance_case)
    : case_(conformance_case), own_(case_), other_(case_.on_other_signal()) {}

template <Real T>
TrialOutcome CaseTrial<T>::run(const EngineInfo& engine, const EngineOptions& options) const {
  // Each serves several runs, so that new samples arrive at an old address. The aligned one has no guards,
  // which would hide a stray read from AddressSanitizer.
  Buffer<T> aligned_signal(std::ssize(own_.signal));
  GuardedRows<T> unaligned_signal(1, std::ssize(own_.signal), false);
  std::vector<T> signal(own_.signal.size());
  std::optional<GuardedRows<T>> output;
  // After the buffers, so that a thread of its own ends before they go.
  const BatchPlan batch = batch_of(options);
  const std::unique_ptr<BatchEngine> planned = plan_batch(engine, batch);

  TrialOutcome outcome;
  for (std::size_t index = 0; index < case_.runs.size() && outcome.failure.empty(); ++index) {
    const ConformanceRun& run = case_.runs[index];
    const std::span<T> given = run.aligned ? aligned_signal.span() : unaligned_signal.values();
    std::ranges::transform(input_of(run).signal, signal.begin(),
                           [&](double x) { return static_cast<T>(x * run.gain); });
    std::ranges::copy(signal, given.begin());
    const std::span<T> rows =
        output.emplace(case_.signals * case_.bank.size(), run.range.size() * batch.components(), run.aligned)
            .values();
    if (run.starts_as_junk) fill_with_junk(run, rows, output->stride());

    planned->run(given, run.range, rows, output->stride());

    const std::vector<T> on_return(rows.begin(), rows.end());
    const CheckResult result = judge(run, signal, on_return, output->stride());
    outcome.error_ratio = std::max(outcome.error_ratio, result.error_ratio);
    if (!result.passed()) std::this_thread::sleep_for(late_work_patience);
    std::optional<std::string> fault = modified_signal<T>(signal, given);
    if (!fault) fault = modified_masks(case_.bank, batch.plan.bank);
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
    if (fault) outcome.failure = describe_run(run, index, case_.reduction.hop) + ": " + *fault;
  }
  return outcome;
}

// Of the size of each row's results: smaller junk would be within the limit, and larger could be told apart.
template <Real T>
void CaseTrial<T>::fill_with_junk(const ConformanceRun& run, std::span<T> output,
                                  std::int64_t row_stride) const {
  const std::int64_t values = run.range.size() * case_.reduction.components(case_.bank.components());
  for (std::int64_t row = 0; row < case_.signals * case_.bank.size(); ++row) {
    double size = 0;
    for (const double tap : case_.bank.mask(row % case_.bank.size()))
      size += std::abs(tap * case_.amplitude * run.gain);
    const CounterRandom random(case_.seed, RandomStream::positions, row);
    for (std::int64_t i = 0; i < values; ++i) {
      output[row * row_stride + i] = static_cast<T>((size > 0 ? size : 1) * random.symmetric(i));
    }
  }
}

template <Real T>
CheckResult CaseTrial<T>::judge(const ConformanceRun& run, std::span<const T> signal,
                                std::span<const T> output, std::int64_t row_stride) const {
  const Input& input = input_of(run);
  const bool limits_rms = input.is_noise && run.range.size() >= least_rms_samples;
  const auto check_fully = [&] {
    return check_output(case_.bank, signal, output,
                        {run.range, row_stride, limits_rms, 0, case_.reduction, case_.signals});
  };
  if (case_.is_large) return check_fully();
  const int components = case_.reduction.components(case_.bank.components());
  const double gain = case_.reduction.output == OutputKind::coefficients ? run.gain : std::abs(run.gain);
  const std::int64_t skipped = (run.range.begin - case_.runs.front().range.begin) * components;
  std::vector<double> expected(static_cast<std::size_t>(run.range.size() * components));
  std::vector<RowErrors> rows;
  for (std::int64_t row = 0; row < std::ssize(input.truth); ++row) {
    std::ranges::transform(std::span(input.truth[row]).subspan(skipped, expected.size()), expected.begin(),
                           [&](double y) { return y * gain; });
    RowLimits limits{.max_error = input.limits[row].max_error * std::abs(gain)};
    if (limits_rms) limits.rms_error = input.limits[row].rms_error * std::abs(gain);
    rows.emplace_back(limits, row, case_.bank.components(), case_.reduction)
        .add(run.range.begin, expected, &output[row * row_stride]);
  }
  CheckResult result = RowErrors::verdict(rows);
  if (result.passed()) return result;
  // That check is slower, and finds the cause.
  const CheckResult explained = check_fully();
  return explained.passed() ? result : explained;
}

template class CaseTrial<float>;
template class CaseTrial<double>;

}  // namespace wavebench
