#pragma once

#include <complex>
#include <string>
#include <string_view>

#include "core/wavelet_formula.h"

namespace wavebench {

/// A mother wavelet, named as in PyWavelets: morl, mexh, gaus1..8, cgau1..8, cmorB-C, shanB-C or fbspM-B-C.
class Wavelet {
 public:
  /// Throws InputError for an unknown name or impossible parameters.
  explicit Wavelet(std::string_view name = "morl");

  const std::string& name() const { return name_; }
  const WaveletFormula& formula() const { return formula_; }
  bool is_complex() const;

  /// PyWavelets' support: the wavelet counts as zero outside -bound..bound.
  double bound() const;

  /// How far it really reaches to each side. A wide one goes beyond its bound.
  double full_extent() const;

  /// E of the `exact` recipe: how many scales a mask reaches to each side.
  double default_extent() const;

  std::complex<double> operator()(double t) const;

  /// The wavelet as PyWavelets holds it, with B and C rounded to f32.
  Wavelet with_f32_parameters() const;

 private:
  std::string name_;
  WaveletFormula formula_;
};

}  // namespace wavebench
