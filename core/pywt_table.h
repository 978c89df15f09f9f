// The masks of pywt.cwt. The arithmetic follows NumPy's step by step, because indices are floors of quotients
// that often lie within a rounding of a whole number.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/mask_bank.h"
#include "core/wavelet.h"

namespace wavebench {

/// How one scale samples a table. Sample k, for k below `end`, takes entry floor(k / stride) if there is one.
struct PywtSampling {
  double gain;  ///< The square root of the scale.
  double end;
  double stride;

  /// How many samples fall on a table of that size. The mask has one tap more.
  std::int64_t samples(std::int64_t table_size) const;
};

/// The grid on which PyWavelets integrates a wavelet.
class PywtGrid {
 public:
  PywtGrid(double bound, int bits);

  std::int64_t size() const { return size_; }
  double step() const { return position(1) - position(0); }
  double position(std::int64_t i) const;
  /// PyWavelets first rounds the grid to the data's precision. In f32 its step is then off by up to 1e-4.
  PywtSampling sampling(double scale, Precision precision) const;

 private:
  double bound_;
  std::int64_t size_;
};

/// The wavelet on its grid, with B and C rounded to f32 as PyWavelets holds them.
std::vector<std::complex<double>> pywt_wavefun(const Wavelet& wavelet, int bits);

/// The conjugated running integral of that, from which masks are differences.
std::vector<std::complex<double>> pywt_table(const Wavelet& wavelet, int bits, Precision precision);

/// Fills `values` with the whole mask. With one component, it leaves out the imaginary parts.
void pywt_taps(std::span<const std::complex<double>> table, const PywtSampling& sampling, int components,
               std::span<double> values);

/// A mask for each sampling of any table. Throws InputError for a scale that is too small or too large.
MaskBank pywt_bank(std::span<const std::complex<double>> table, bool is_complex,
                   std::span<const PywtSampling> samplings);

}  // namespace wavebench
