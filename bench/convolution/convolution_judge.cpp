#include "bench/convolution/convolution_judge.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <thread>

#include "system/threads.h"
#include "validate/output_check.h"
#include "validate/untouched_inputs.h"
#include "validate/verdict_notes.h"

namespace wavebench {
namespace {

std::string start_of(const Call& call) {
  if (!call.fill) return "what the call before left";
  return call.fill == nan_byte ? "NaN" : "finite junk";
}

bool proves_little(const BatchPlan& batch, std::span<const double> signal) {
  return !weak_pass_warning({.bank = batch.plan.bank,
                             .signal = signal,
                             .precision = batch.plan.precision,
                             .range = {0, batch.plan.samples},
                             .read = {},
                             .signals = batch.signals})
              .empty();
}

template <Real T>
std::uint64_t digest(std::span<const T> output) {
  using Bits = std::conditional_t<std::same_as<T, float>, std::uint32_t, std::uint64_t>;
  std::atomic<std::uint64_t> total = 0;
  const bool is_small = output.size_bytes() < least_shared_output_bytes;
  for_each_slice(std::ssize(output), 1, is_small ? 1 : thread_count(0), [&](SampleRange slice) {
    Bits sum = 0;
    for (const T value : output.subspan(slice.begin, slice.size())) sum += std::bit_cast<Bits>(value);
    total += sum;
  });
  return total;
}

}  // namespace

// The truth takes a nanosecond for a multiply-add, up to the size at which `fftw` takes over.
double full_check_seconds(const MaskBank& bank, std::int64_t samples) {
  const auto length = static_cast<double>(samples * bank.components());
  const double multiply_adds = length * static_cast<double>(bank.total_taps());
  return 1e-9 * std::min(multiply_adds, 0x1p25) + 1e-8 * length * static_cast<double>(bank.size());
}

Counters shape_counters(const MaskBank& bank, std::int64_t samples) {
  return {{"samples", static_cast<double>(samples)},
          {"masks", static_cast<double>(bank.size())},
          {"max_taps", static_cast<double>(bank.max_length())}};
}

Findings findings_of(const CheckResult& result, const MaskBank& bank, std::int64_t samples) {
  if (!result.passed()) throw WrongResult("wrong output: " + describe(result));
  Findings findings{.counters = shape_counters(bank, samples)};
  findings.counters.insert({{"error_ratio", result.error_ratio}, {"rel_l2", result.rel_l2}});
  return findings;
}

template <Real T>
ConvolutionJudge<T>::ConvolutionJudge(const BatchPlan& batch, const OwnSignal& own, int threads)
    : given_(batch),
      bank_(private_copy(batch.plan.bank)),
      signal_(batch.signals * batch.plan.samples, own, threads),
      spot_check_(bank_, batch.reduction.output, batch.signals),
      proves_little_(own && proves_little(batch, *own)),
      offsets_(choose_spots(batch, 0).size()) {}

template <Real T>
void ConvolutionJudge<T>::renew(const Call& call) {
  call_ = call;
  signal_.renew(call);
  spots_ = choose_spots(given_, call.seed);
  std::ranges::transform(spots_, offsets_.begin(), [&](Spot spot) {
    const std::int64_t row = spot.signal * bank_.size() + spot.mask;
    return (row * given_.columns() + spot.sample / given_.reduction.hop) * given_.components();
  });
}

template <Real T>
bool ConvolutionJudge<T>::passes_spot_check(const Evidence& evidence) const {
  return signal_.equals(evidence.signal) &&
         spot_check_.passes(signal_.samples(), signal_.peak(), signal_.is_noise(), spots_, evidence.spots);
}

template <Real T>
Findings ConvolutionJudge<T>::check_all(const Evidence& evidence, std::span<const T> output,
                                        const std::function<void()>& refresh, bool was_filled) const {
  const std::uint64_t before = digest(output);
  signal_.require_unchanged(evidence.signal);
  if (const auto change = modified_masks(bank_, given_.plan.bank)) throw WrongResult(*change);
  CheckResult result = check_output(
      bank_, signal_.samples(), output,
      {.zero_mean_noise = signal_.is_noise() && (given_.is_plain() || given_.columns() >= least_rms_samples),
       .reduction = given_.reduction,
       .signals = given_.signals});
  if (!result.passed()) std::this_thread::sleep_for(late_work_patience);
  if (refresh) refresh();
  if (digest(output) != before || !has_kept_spots(evidence, output)) throw WrongResult(late_work);
  // On noise, the rule has room for any sound order of summing.
  if (result.cause.empty() && !signal_.is_noise() && is_of_rounding_size(result, precision_of<T>))
    result.cause = "the miss is of rounding size, as a long sum of like terms can leave";
  if (was_filled)
    result.cause += (result.cause.empty() ? "" : "; ") + ("the output started as " + start_of(call_));
  Findings findings = findings_of(result, bank_, given_.plan.samples);
  if (proves_little_) findings.labels["proves_little"] = "true";
  return findings;
}

template <Real T>
bool ConvolutionJudge<T>::has_kept_spots(const Evidence& evidence, std::span<const T> output) const {
  const auto components = static_cast<std::size_t>(given_.components());
  for (std::size_t i = 0; i < offsets_.size(); ++i) {
    if (std::memcmp(&output[offsets_[i]], &evidence.spots[i * components], components * sizeof(T)) != 0)
      return false;
  }
  return true;
}

template class ConvolutionJudge<float>;
template class ConvolutionJudge<double>;

}  // namespace wavebench
