#include "core/pywt_table.h"

#include <cmath>
#include <iterator>

#include "core/error.h"
#include "core/mask_recipes.h"
#include "core/text.h"

namespace wavebench {
namespace {

double rounded_for(Precision precision, double value) {
  return precision == Precision::f32 ? round_to_f32(value) : value;
}

}  // namespace

std::int64_t PywtSampling::samples(std::int64_t table_size) const {
  auto count = static_cast<std::int64_t>(std::ceil(end));
  while (count > 1 && static_cast<double>(count - 1) / stride >= static_cast<double>(table_size)) --count;
  return count;
}

PywtGrid::PywtGrid(double bound, int bits) : bound_(bound), size_(std::int64_t{1} << bits) {}

double PywtGrid::position(std::int64_t i) const {
  if (i == size_ - 1) return bound_;
  return static_cast<double>(i) * (2 * bound_ / static_cast<double>(size_ - 1)) - bound_;
}

PywtSampling PywtGrid::sampling(double scale, Precision precision) const {
  const double rounded_step = rounded_for(precision, rounded_for(precision, position(1)) - position(0));
  return {std::sqrt(scale), scale * (2 * bound_) + 1, scale * rounded_step};
}

std::vector<std::complex<double>> pywt_wavefun(const Wavelet& wavelet, int bits) {
  const PywtGrid grid(wavelet.bound(), bits);
  const Wavelet rounded = wavelet.with_f32_parameters();
  std::vector<std::complex<double>> values(static_cast<std::size_t>(grid.size()));
  for (std::int64_t i = 0; i < grid.size(); ++i) values[i] = rounded(grid.position(i));
  return values;
}

std::vector<std::complex<double>> pywt_table(const Wavelet& wavelet, int bits, Precision precision) {
  const double step = PywtGrid(wavelet.bound(), bits).step();
  std::vector<std::complex<double>> table = pywt_wavefun(wavelet, bits);
  std::complex<double> sum;
  for (std::complex<double>& value : table) {
    sum += value;
    value = {rounded_for(precision, sum.real() * step), rounded_for(precision, -sum.imag() * step)};
  }
  return table;
}

void pywt_taps(std::span<const std::complex<double>> table, const PywtSampling& sampling, int components,
               std::span<double> values) {
  const double gain = -sampling.gain;
  const double stride = sampling.stride;
  std::complex<double> before;
  double* value = values.data();
  for (std::int64_t k = std::ssize(values) / components - 2; k >= -1; --k) {
    const std::complex<double> here =
        k < 0 ? 0 : table[static_cast<std::int64_t>(static_cast<double>(k) / stride)];
    *value++ = gain * (here.real() - before.real());
    if (components == 2) *value++ = gain * (here.imag() - before.imag());
    before = here;
  }
}

MaskBank pywt_bank(std::span<const std::complex<double>> table, bool is_complex,
                   std::span<const PywtSampling> samplings) {
  std::vector<std::int64_t> lengths;
  std::int64_t total = 0;
  for (const PywtSampling& sampling : samplings) {
    const auto refuse = [&](const std::string& why) {
      throw InputError("scales[" + std::to_string(lengths.size()) + "] is too " + why);
    };
    if (!(sampling.end < max_recipe_mask_taps)) {
      refuse("large: its mask would have " + format_number(sampling.end) + " taps, and the limit is " +
             std::to_string(max_recipe_mask_taps));
    }
    if (!(sampling.end > 1 && sampling.stride > 0) || sampling.samples(std::ssize(table)) < 2)
      refuse("small: fewer than two samples would fall on the wavelet");
    total += lengths.emplace_back(sampling.samples(std::ssize(table)) + 1);
  }
  check_bank_taps(total);
  const int components = is_complex ? 2 : 1;
  std::vector<double> values(static_cast<std::size_t>(total * components));
  std::span<double> rest = values;
  for (std::size_t mask = 0; mask < lengths.size(); ++mask) {
    pywt_taps(table, samplings[mask], components, rest.first(lengths[mask] * components));
    rest = rest.subspan(lengths[mask] * components);
  }
  return {std::move(values), lengths, is_complex};
}

}  // namespace wavebench
