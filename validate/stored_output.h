#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/engine.h"
#include "core/reduction.h"
#include "validate/accuracy_rule.h"

namespace wavebench {

/// The values of those columns of a row, counted from the start of the signal. A complex column is two
/// values. The first signal has a row for each mask, and then the next. Several threads may call it at once.
using RowReader = std::function<std::vector<double>(std::int64_t row, SampleRange part)>;

/// An output that need not be in memory, and what it was made from.
struct StoredOutput {
  MaskBank bank;                   ///< Not yet rounded.
  std::span<const double> signal;  ///< As rounded to `precision`. Several lie end to end.
  Precision precision = Precision::f64;
  SampleRange range;  ///< Of columns.
  RowReader read;
  bool zero_mean_noise = false;  ///< As in CheckOptions.
  int threads = 0;               ///< 0: all that OpenMP offers.
  /// The scale of each mask, if known, so that a factor such as sqrt(s) can be named.
  std::vector<double> scales{};
  double tolerance = 1;  ///< Multiplies the rule's limits.
  Reduction reduction{};
  std::int64_t signals = 1;
  std::vector<double> trends{};  ///< For each signal, as in AccuracyRule. Empty if none was subtracted.

  AccuracyRule rule(std::int64_t index = 0) const {
    return {signal_at(index), zero_mean_noise, trends.empty() ? 0 : trends[index]};
  }

  std::span<const double> signal_at(std::int64_t index) const {
    const std::size_t samples = signal.size() / static_cast<std::size_t>(signals);
    return signal.subspan(static_cast<std::size_t>(index) * samples, samples);
  }

  /// The rows of one signal.
  StoredOutput only(std::int64_t index) const {
    StoredOutput one = *this;
    one.signal = signal_at(index);
    one.signals = 1;
    if (!trends.empty()) one.trends = {trends[index]};
    one.read = [all = read, first = index * bank.size()](std::int64_t mask, SampleRange part) {
      return all(first + mask, part);
    };
    return one;
  }
};

/// Reads rows that lie `row_stride` values apart in `output`, and hold `range`.
template <Real T>
RowReader rows_in_memory(std::span<const T> output, SampleRange range, std::int64_t row_stride,
                         int components) {
  return [=](std::int64_t row, SampleRange part) {
    const T* first = output.data() + row * row_stride + (part.begin - range.begin) * components;
    return std::vector<double>(first, first + part.size() * components);
  };
}

}  // namespace wavebench
