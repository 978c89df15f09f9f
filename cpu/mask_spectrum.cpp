#include "cpu/mask_spectrum.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace wavebench::cpu {

template <Real T>
void MaskTransformer<T>::transform(const MaskSupport& mask, MaskPlace place, T* spectrum) {
  const int components = bank_.components();
  const std::int64_t start = place.centre - mask.lead - place.phase;  // Of the first tap, above -step.
  const std::int64_t begin = (start + place.step - 1) / place.step;
  const std::int64_t skipped = begin * place.step - start;
  const std::int64_t count = (mask.count - skipped + place.step - 1) / place.step;
  const std::span<const double> values = bank_.mask(mask.mask);
  taps_.resize(static_cast<std::size_t>(components * count));
  Window<T> windows[2];
  for (int c = 0; c < components; ++c) {
    T* part = taps_.data() + c * count;
    for (std::int64_t k = 0; k < count; ++k) {
      part[k] = static_cast<T>(values[(mask.first + skipped + k * place.step) * components + c]);
    }
    windows[c] = {part, begin, begin + count};
  }
  kernels_.forward(tables_, windows[0], windows[1], 1, work_.data(), spectrum);
}

// A range is the low bits of a bin's place in bit-reversed order, and each leaf is stored transposed.
template <Real T>
void MaskTransformer<T>::add_energies(const T* spectrum, std::int64_t ranges, double scale,
                                      std::vector<double>& energies) {
  const std::int64_t lanes = kernels_.lanes;
  const std::int64_t period = std::max(ranges / lanes, lanes);
  powers_.assign(static_cast<std::size_t>(period * lanes), 0);
  const double most = std::numeric_limits<T>::max();
  kernels_.add_powers(spectrum, tables_.points / lanes, period,
                      static_cast<T>(scale <= most ? scale : HUGE_VAL), powers_.data());
  energies.resize(energies.size() + ranges);
  const std::span<double> added = std::span(energies).last(ranges);
  for (std::int64_t leaf = 0; leaf < period; leaf += lanes) {
    for (std::int64_t cell = 0; cell < lanes; ++cell) {
      for (std::int64_t lane = 0; lane < lanes; ++lane) {
        added[((leaf + lane) * lanes + cell) & (ranges - 1)] += powers_[(leaf + cell) * lanes + lane];
      }
    }
  }
}

template class MaskTransformer<float>;
template class MaskTransformer<double>;

double energy_scale(const MaskSupport& mask, int components, std::int64_t phases) {
  return std::sqrt(static_cast<double>(phases * (components == 1 ? 2 : 1))) / mask.slack;
}

std::vector<std::int64_t> significant_parts(std::span<const double> energies) {
  std::vector<std::int64_t> parts(energies.size());
  std::iota(parts.begin(), parts.end(), 0);
  // A scale that overflows gives NaN.
  const auto energy_of = [&](std::int64_t part) { return energies[part] <= 1 ? energies[part] : HUGE_VAL; };
  std::ranges::stable_sort(parts, std::greater{}, energy_of);
  for (double dropped = 0; parts.size() > 1; parts.pop_back()) {
    dropped += energy_of(parts.back());
    if (dropped > 1) break;
  }
  std::ranges::sort(parts);
  return parts;
}

}  // namespace wavebench::cpu
