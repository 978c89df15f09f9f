// The row that a program with a particular fault would make.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include "core/edge_rule.h"
#include "core/engine.h"

namespace wavebench {

using Samples = std::vector<std::complex<double>>;

struct RowModel {
  MaskBank mask;  ///< A bank of one.
  EdgeRule edge = EdgeRule::zeros;
  int signal_bits = 0;     ///< Unless 0, the signal is rounded to so many significant bits.
  bool backwards = false;  ///< The row runs from the last sample to the first.
  std::int64_t shift = 0;  ///< The row comes so many samples late.
  std::complex<double> gain = 1;

  /// Those samples of the row before the gain, in f64. They may lie outside the signal.
  Samples predict(std::span<const double> signal, SampleRange range) const;
};

/// Real or interleaved complex values as samples.
Samples to_samples(std::span<const double> values, int components);

/// `value` with only so many significant bits.
double round_to_bits(double value, int bits);

}  // namespace wavebench
