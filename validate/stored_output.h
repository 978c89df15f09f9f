#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/engine.h"

namespace wavebench {

/// The values of those samples of a mask's row, counted from the start of the signal. A complex sample is two
/// values. Several threads may call it at once.
using RowReader = std::function<std::vector<double>(std::int64_t mask, SampleRange part)>;

/// Masks that a program might have used by mistake, as many as in the right bank and of its kind.
struct OtherBank {
  std::string cause;  ///< What to tell the user if they explain the output.
  std::function<MaskBank()> make;
};

/// An output that need not be in memory, and what it was made from.
struct StoredOutput {
  MaskBank bank;                   ///< Not yet rounded.
  std::span<const double> signal;  ///< As rounded to `precision`.
  Precision precision = Precision::f64;
  SampleRange range;
  RowReader read;
  bool zero_mean_noise = false;  ///< As in CheckOptions.
  int threads = 0;               ///< 0: all that OpenMP offers.
  /// The scale of each mask, if known, so that a factor such as sqrt(s) can be named.
  std::vector<double> scales{};
  std::vector<OtherBank> other_banks{};
  double tolerance = 1;  ///< Multiplies the rule's limits.
};

/// Reads rows that lie `row_stride` values apart in `output`, and hold `range`.
template <Real T>
RowReader rows_in_memory(std::span<const T> output, SampleRange range, std::int64_t row_stride,
                         int components) {
  return [=](std::int64_t mask, SampleRange part) {
    const T* first = output.data() + mask * row_stride + (part.begin - range.begin) * components;
    return std::vector<double>(first, first + part.size() * components);
  };
}

}  // namespace wavebench
