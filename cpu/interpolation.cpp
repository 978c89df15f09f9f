#include "cpu/interpolation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace wavebench::cpu {
namespace {

constexpr std::int64_t interpolation_span = (interpolation_taps - 1) * interpolation_rate;
// No shorter mask can rise from zero and fall again smoothly enough.
constexpr std::int64_t fewest_smooth_taps = 1024;
// Nearly every mask that is not smooth shows it in so many taps.
constexpr std::int64_t probed_taps = 16;
constexpr double most_of_slack = 0.5;

/// Interpolating a row is filtering with the interpolated mask. This is the sum of squares of that mask's
/// errors at the telling phase, over taps first..end-1 and in units of the slack.
double error_energy(const Plan& plan, const MaskSupport& mask, std::int64_t first, std::int64_t end) {
  constexpr std::int64_t before = interpolation_lead * interpolation_rate + telling_phase;
  const int components = plan.bank.components();
  const double* values = plan.bank.mask(mask.mask).data() + mask.first * components;
  const std::int64_t origin = (first - before) * components;
  std::vector<double> taps(static_cast<std::size_t>((end - first + interpolation_span) * components));
  const double scale = 1 / mask.slack;
  const std::int64_t last = std::min(origin + std::ssize(taps), mask.count * components);
  for (std::int64_t i = std::max<std::int64_t>(origin, 0); i < last; ++i) {
    taps[i - origin] = scale * (plan.precision == Precision::f32 ? round_to_f32(values[i]) : values[i]);
  }

  std::array<double, interpolation_taps> weights{};
  for (int k = 0; k < interpolation_taps; ++k) weights.at(k) = interpolation_weight(k, telling_phase);
  double squares = 0;
#pragma omp simd reduction(+ : squares)
  for (std::int64_t i = 0; i < (end - first) * components; ++i) {
    double error = -taps[i + before * components];
    for (int k = 0; k < interpolation_taps; ++k)
      error += weights[k] * taps[i + k * interpolation_rate * components];
    squares += error * error;
  }
  return squares;
}

/// The errors' sum of magnitudes is at most the root of their count times their sum of squares.
double part_of_slack(const Plan& plan, const MaskSupport& mask, std::int64_t first, std::int64_t end) {
  const auto count = static_cast<double>(mask.count + interpolation_span);
  return worst_phase_factor * std::sqrt(count * error_energy(plan, mask, first, end));
}

}  // namespace

double interpolation_weight(int k, int phase) {
  const double position = interpolation_lead + static_cast<double>(phase) / interpolation_rate;
  double above = 1;  // Both products are exact.
  double below = 1;
  for (int other = 0; other < interpolation_taps; ++other) {
    if (other == k) continue;
    above *= position - other;
    below *= k - other;
  }
  return above / below;
}

template <Real T>
Buffer<T> interpolation_weights() {
  Buffer<T> weights(interpolation_taps * interpolation_rate);
  for (int i = 0; i < weights.size(); ++i) {
    weights[i] =
        static_cast<T>(interpolation_weight(i / int{interpolation_rate}, i % int{interpolation_rate}));
  }
  return weights;
}

template Buffer<float> interpolation_weights();
template Buffer<double> interpolation_weights();

bool looks_smooth(const Plan& plan, const MaskSupport& mask) {
  return mask.count >= fewest_smooth_taps && mask.slack > 0 &&
         part_of_slack(plan, mask, mask.count / 2, mask.count / 2 + probed_taps) <= most_of_slack;
}

std::optional<double> slack_when_interpolated(const Plan& plan, const MaskSupport& mask) {
  if (!looks_smooth(plan, mask)) return std::nullopt;
  const double used = part_of_slack(plan, mask, -interpolation_span, mask.count + interpolation_span);
  if (!(used <= most_of_slack)) return std::nullopt;
  return mask.slack * (1 - used) / interpolation_gain;
}

}  // namespace wavebench::cpu
