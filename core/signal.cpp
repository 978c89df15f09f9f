#include "core/signal.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <string>

#include "core/counter_random.h"
#include "core/error.h"
#include "core/text.h"

namespace wavebench {

template <Real T>
void fill_noise(std::span<T> signal, std::uint64_t seed) {
  const CounterRandom random(seed, RandomStream::signal);
  std::int64_t index = 0;
  for (T& sample : signal) sample = static_cast<T>(random.normal(index++));
}

void check_oversample(std::int64_t samples, std::int64_t factor) {
  constexpr std::int64_t max_samples = std::int64_t{1} << 31;  // 16 GiB: past this, the factor is a slip.
  if (factor < 1) throw InputError("--oversample must be 1 or more, not " + std::to_string(factor));
  if (factor > 1 && samples > max_samples / factor) {
    throw InputError("--oversample " + std::to_string(factor) + " would make more than " +
                     std::to_string(max_samples) + " samples: use a smaller factor");
  }
}

std::vector<double> oversample(std::span<const double> signal, std::int64_t factor) {
  check_oversample(std::ssize(signal), factor);
  const auto stride = static_cast<std::size_t>(factor);
  std::vector<double> spread(signal.size() * stride);
  for (std::size_t i = 0; i < signal.size(); ++i) spread[i * stride] = signal[i];
  return spread;
}

template <Real T>
double checked_peak(std::span<const double> signal) {
  if (signal.empty()) throw InputError("the signal is empty: it needs at least one sample");
  double peak = 0;
  for (std::size_t i = 0; i < signal.size(); ++i) {
    if (!(std::abs(signal[i]) <= std::numeric_limits<T>::max())) {
      throw InputError(
          "sample " + std::to_string(i) + " (counting from 0) is " + format_number(signal[i]) +
          (std::isfinite(signal[i]) ? ", too large for f32: use f64" : ": samples must be finite"));
    }
    peak = std::max(peak, std::abs(signal[i]));
  }
  if (precision_of<T> == Precision::f32 && peak > 0 && peak < std::numeric_limits<T>::min())
    throw InputError("the signal underflows f32: its largest sample, " + format_number(peak) +
                     ", is too small for f32. Use f64, or scale it up");
  return peak;
}

template <Real T>
std::vector<T> checked_signal(std::span<const double> signal) {
  checked_peak<T>(signal);
  return {signal.begin(), signal.end()};
}

template void fill_noise(std::span<float>, std::uint64_t);
template void fill_noise(std::span<double>, std::uint64_t);
template double checked_peak<float>(std::span<const double>);
template double checked_peak<double>(std::span<const double>);
template std::vector<float> checked_signal(std::span<const double>);
template std::vector<double> checked_signal(std::span<const double>);

}  // namespace wavebench
