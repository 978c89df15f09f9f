// When a row is right. With M taps, and eps of the engine's precision:
//
//     max|y - truth| <= (8 + sqrt M) eps sum|h| max|x|
//     rms(y - truth) <= (8 + sqrt M) eps sqrt(sum|h|^2) rms(x)      on zero-mean noise only
//
// A magnitude is held to the same limits against |truth|, and so is the square root of a power.
#pragma once

#include <complex>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "core/mask_bank.h"
#include "core/reduction.h"

namespace wavebench {

/// The rms limit bounds a mean. Over fewer samples than this, sound code can exceed it by chance.
inline constexpr std::int64_t least_rms_samples = 16;

/// One output sample beside its true value. The imaginary parts are zero for a real bank.
struct WorstSample {
  std::int64_t mask = 0;
  std::int64_t sample = 0;  ///< Counted from the start of the signal.
  std::complex<double> expected{};
  std::complex<double> actual{};
  std::optional<std::int64_t> signal{};  ///< Set if there were several.
};

struct CheckResult {
  /// The largest error over its limit, so that 1 is the most that passes. Infinite for output that is not
  /// finite.
  double error_ratio = 0;
  /// The L2 norm of the error over that of the truth, all rows together. It too can be infinite; neither is
  /// NaN.
  double rel_l2 = 0;
  /// The largest error in the row that gave error_ratio.
  WorstSample worst{};
  /// Why a failed output is wrong, if that is known.
  std::string cause{};
  /// Whether the cause says that the errors repeat with a tile's period.
  bool shows_period = false;

  bool passed() const { return error_ratio <= 1; }
};

/// Where it is, with its expected and actual values.
std::string describe(const WorstSample& worst);
/// One line: the ratio, the worst sample, and the cause if it is known.
std::string describe(const CheckResult& result);

/// The largest errors that a row may have. They are long double so that no product of f64 values overflows.
struct RowLimits {
  long double max_error = 0;
  long double rms_error = std::numeric_limits<long double>::infinity();  ///< Where it does not apply.

  RowLimits times(double factor) const { return {max_error * factor, rms_error * factor}; }
};

/// The rule for one signal, which is given as rounded to the engine's precision, like the banks.
class AccuracyRule {
 public:
  /// `trend` is the peak of what was subtracted to make `signal`. Subtracting it rounds at its size.
  AccuracyRule(std::span<const double> signal, bool zero_mean_noise, double trend = 0);

  RowLimits limits(const MaskBank& bank, std::int64_t mask, Precision precision) const;
  /// The same, from the limits that a signal whose peak and rms are 1 would have.
  RowLimits limits(const RowLimits& unit) const;
  static RowLimits unit_limits(const MaskBank& bank, std::int64_t mask, Precision precision);

 private:
  long double largest_ = 0;
  long double rms_ = 0;
  bool zero_mean_noise_;
};

/// The errors of one row, gathered a piece at a time.
class RowErrors {
 public:
  RowErrors() = default;
  /// `components` are the mask's.
  RowErrors(RowLimits limits, std::int64_t mask, int components, Reduction reduction = {},
            std::optional<std::int64_t> signal = {});

  /// Compares the values in `expected`, as from true_columns, with as many at `actual`. Both begin at that
  /// column.
  template <Real T>
  void add(std::int64_t first_column, std::span<const double> expected, const T* actual);

  double error_ratio() const;

  /// The verdict on a bank's rows together.
  static CheckResult verdict(std::span<const RowErrors> rows);

 private:
  template <int components, Real T>
  void add_chunk(std::int64_t first_column, std::int64_t samples, const double* expected, const T* actual);

  RowLimits limits_;
  Reduction reduction_;
  int components_ = 1;
  double scale_ = 1;  ///< A power of two that brings the row near 1. The squares below are of scaled values.
  double largest_square_ = 0;
  double error_squares_ = 0;
  double expected_squares_ = 0;
  std::int64_t samples_ = 0;
  WorstSample worst_;
};

}  // namespace wavebench
