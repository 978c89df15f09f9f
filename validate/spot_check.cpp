#include "validate/spot_check.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/counter_random.h"
#include "reference/direct_sum.h"

namespace wavebench {
namespace {

constexpr std::int64_t least_spots = 64;
// Over that many spots, an engine that only just meets the rms limit exceeds this 3 times in 1000.
constexpr long double doubtful_rms_ratio = 1.25;

}  // namespace

std::vector<Spot> choose_spots(const BatchPlan& batch, std::uint64_t seed) {
  const std::int64_t masks = batch.plan.bank.size();
  const std::int64_t columns = batch.columns();
  const auto spot = [&](std::int64_t mask, std::int64_t place) {
    return Spot{mask, place % columns * batch.reduction.hop, place / columns};
  };
  const CounterRandom random(seed, RandomStream::positions);
  const std::int64_t places = batch.signals * columns;
  std::vector<Spot> spots{spot(masks - 1, places - 1)};
  for (std::int64_t i = 0; i < std::max(masks, least_spots); ++i) {
    spots.push_back(spot(masks - 1 - i % masks, static_cast<std::int64_t>(random.bits(i) % places)));
  }
  return spots;
}

template <Real T>
SpotCheck<T>::SpotCheck(const MaskBank& bank, OutputKind output, std::int64_t signals)
    : bank_(bank.rounded(precision_of<T>)),
      output_(output),
      signals_(signals),
      taps_(bank_.values().begin(), bank_.values().end()) {
  for (std::int64_t mask = 0; mask < bank_.size(); ++mask) {
    limits_.push_back(AccuracyRule::unit_limits(bank_, mask, precision_of<T>));
  }
}

template <Real T>
bool SpotCheck<T>::passes(std::span<const T> signal, double peak, bool limits_rms,
                          std::span<const Spot> spots, std::span<const T> values) const {
  const int components = bank_.components();
  const std::int64_t samples = std::ssize(signal) / signals_;
  // Each error is taken over its row's rms limit, so that the rows can be pooled.
  long double squares = 0;
  for (const T* value = values.data(); const auto [mask, sample, index] : spots) {
    const auto taps = std::span(taps_).subspan(bank_.offsets()[mask] * components, bank_.mask(mask).size());
    std::array<T, 2> truth{};
    direct_sum<long double>(taps, components, signal.subspan(index * samples, samples), {sample, sample + 1},
                            truth.data());
    long double square = 0;
    if (output_ == OutputKind::coefficients) {
      for (int part = 0; part < components; ++part) {
        const long double error = static_cast<long double>(*value++) - truth.at(part);
        square += error * error;
      }
    } else {
      const long double kept = *value++;
      const long double error =
          (output_ == OutputKind::power ? std::sqrt(kept) : kept) - std::hypot(0.0L + truth[0], truth[1]);
      square = error * error;
    }
    const RowLimits& limits = limits_[mask];
    if (!(std::sqrt(square) <= limits.max_error * peak)) return false;
    if (limits_rms && square > 0) squares += square / (limits.rms_error * limits.rms_error);
  }
  return std::sqrt(squares / static_cast<long double>(spots.size())) <= doubtful_rms_ratio;
}

template class SpotCheck<float>;
template class SpotCheck<double>;

}  // namespace wavebench
