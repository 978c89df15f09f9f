#include "validate/row_model.h"

#include <algorithm>
#include <cmath>

#include "reference/fftw_engine.h"
#include "reference/truth.h"

namespace wavebench {
namespace {

// Fewer multiply-adds than this take less time than planning an FFT.
constexpr std::int64_t direct_budget = std::int64_t{1} << 16;

std::vector<double> convolve(const MaskBank& mask, std::span<const double> signal, SampleRange range) {
  if (range.size() * mask.length(0) <= direct_budget) return true_row(mask, 0, signal, range);
  std::vector<double> row(static_cast<std::size_t>(range.size() * mask.components()));
  fftw_engine().plan({mask, std::ssize(signal), Precision::f64})->run(signal, range, row, std::ssize(row));
  return row;
}

}  // namespace

Samples RowModel::predict(std::span<const double> signal, SampleRange range) const {
  const std::int64_t first = backwards ? std::ssize(signal) - (range.end - shift) : range.begin - shift;
  const std::int64_t halo = mask.length(0) - 1 - mask.centre(0);
  std::vector<double> window(static_cast<std::size_t>(range.size() + mask.length(0) - 1));
  for (std::int64_t i = 0; i < std::ssize(window); ++i) {
    const std::int64_t source = sample_at(first - halo + i, std::ssize(signal), edge);
    window[i] = source < 0 ? 0 : signal[source];
    if (signal_bits != 0) window[i] = round_to_bits(window[i], signal_bits);
  }
  Samples row = to_samples(convolve(mask, window, {halo, halo + range.size()}), mask.components());
  if (backwards) std::ranges::reverse(row);
  return row;
}

Samples to_samples(std::span<const double> values, int components) {
  Samples samples(values.size() / components);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = {values[i * components], components == 2 ? values[2 * i + 1] : 0};
  }
  return samples;
}

double round_to_bits(double value, int bits) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, bits)), exponent - bits);
}

}  // namespace wavebench
