#include "validate/accuracy_rule.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <sstream>

#include "core/text.h"

namespace wavebench {
namespace {

// The worst sample is looked for only in a chunk that holds a new record, while that is still in the cache.
constexpr std::int64_t chunk_samples = 512;

/// With 0/0 as 0, and NaN as infinite.
double ratio(long double error, long double limit) {
  if (error == 0) return 0;
  const long double quotient = error / limit;
  return quotient <= std::numeric_limits<double>::max() ? static_cast<double>(quotient) : HUGE_VAL;
}

/// A power of two that keeps the squares of a row, and of errors near its limit, far from underflow and
/// overflow. A limit of 0 gets the largest, so that the least error still counts.
double scale_for(long double limit) {
  constexpr int widest = 1000;
  return std::ldexp(1.0, limit == 0 ? widest : std::clamp(-std::ilogb(limit), -widest, widest));
}

template <int components, Real T>
std::complex<double> sample_at(const T* values, std::int64_t index) {
  return {values[index * components], components == 2 ? values[index * components + 1] : T{0}};
}

template <int components, Real T>
double error_square(const double* expected, const T* actual, std::int64_t index, double scale) {
  const double re = (actual[index * components] - expected[index * components]) * scale;
  if constexpr (components == 1) return re * re;
  const double im = (actual[index * components + 1] - expected[index * components + 1]) * scale;
  return re * re + im * im;
}

std::string format_sample(std::complex<double> value) {
  if (value.imag() == 0) return format_number(value.real());
  return "(" + format_number(value.real()) + ", " + format_number(value.imag()) + ")";
}

}  // namespace

std::string describe(const WorstSample& worst) {
  return (worst.signal ? "signal " + std::to_string(*worst.signal) + ", " : "") + "mask " +
         std::to_string(worst.mask) + ", sample " + std::to_string(worst.sample) + ": expected " +
         format_sample(worst.expected) + ", got " + format_sample(worst.actual);
}

std::string describe(const CheckResult& result) {
  std::ostringstream line;
  line.precision(3);
  line << "error ratio " << result.error_ratio << " at " << describe(result.worst);
  if (!result.cause.empty()) line << "; " << result.cause;
  return line.str();
}

AccuracyRule::AccuracyRule(std::span<const double> signal, bool zero_mean_noise, double trend)
    : zero_mean_noise_(zero_mean_noise) {
  long double squares = 0;
  for (const long double sample : signal) {
    largest_ = std::max(largest_, std::abs(sample));
    squares += sample * sample;
  }
  largest_ += trend;
  rms_ = std::sqrt(squares / static_cast<long double>(signal.size())) + trend;
}

RowLimits AccuracyRule::limits(const MaskBank& bank, std::int64_t mask, Precision precision) const {
  return limits(unit_limits(bank, mask, precision));
}

RowLimits AccuracyRule::limits(const RowLimits& unit) const {
  RowLimits scaled{.max_error = unit.max_error * largest_};
  if (zero_mean_noise_) scaled.rms_error = unit.rms_error * rms_;
  return scaled;
}

RowLimits AccuracyRule::unit_limits(const MaskBank& bank, std::int64_t mask, Precision precision) {
  long double magnitudes = 0;
  long double squares = 0;
  for (std::int64_t k = 0; k < bank.length(mask); ++k) {
    const long double square = std::norm(std::complex<long double>(bank.tap(mask, k)));
    magnitudes += std::sqrt(square);
    squares += square;
  }
  const long double factor =
      (8 + std::sqrt(static_cast<long double>(bank.length(mask)))) * epsilon(precision);
  return {factor * magnitudes, factor * std::sqrt(squares)};
}

RowErrors::RowErrors(RowLimits limits, std::int64_t mask, int components, Reduction reduction,
                     std::optional<std::int64_t> signal)
    : limits_(limits),
      reduction_(reduction),
      components_(reduction.components(components)),
      scale_(scale_for(limits.max_error)),
      worst_{.mask = mask, .signal = signal} {}

template <int components, Real T>
void RowErrors::add_chunk(std::int64_t first_column, std::int64_t samples, const double* expected,
                          const T* actual) {
  const double scale = scale_;
  double errors = 0;
  double largest = 0;
  double squares = 0;
#pragma omp simd reduction(+ : errors) reduction(max : largest)
  for (std::int64_t i = 0; i < samples; ++i) {
    const double square = error_square<components>(expected, actual, i, scale);
    errors += square;
    largest = square > largest ? square : largest;
  }
#pragma omp simd reduction(+ : squares)
  for (std::int64_t i = 0; i < samples * components; ++i)
    squares += (expected[i] * scale) * (expected[i] * scale);

  // A maximum can lose a NaN, but a sum cannot.
  if (samples_ == 0 || largest > largest_square_ || std::isnan(errors)) {
    for (std::int64_t i = 0; i < samples; ++i) {
      double square = error_square<components>(expected, actual, i, scale);
      if (std::isnan(square)) square = HUGE_VAL;
      if (square <= largest_square_ && samples_ + i > 0) continue;
      largest_square_ = square;
      worst_ = {worst_.mask, (first_column + i) * reduction_.hop, sample_at<components>(expected, i),
                sample_at<components>(actual, i), worst_.signal};
    }
  }
  error_squares_ += errors;
  expected_squares_ += squares;
  samples_ += samples;
}

template <Real T>
void RowErrors::add(std::int64_t first_column, std::span<const double> expected, const T* actual) {
  const std::int64_t samples = std::ssize(expected) / components_;
  for (std::int64_t i = 0; i < samples; i += chunk_samples) {
    const std::int64_t count = std::min(chunk_samples, samples - i);
    if (reduction_.output == OutputKind::power) {
      std::array<double, chunk_samples> roots{};
      // A negative power has a negative root, which is far from any magnitude.
      std::transform(actual + i, actual + i + count, roots.begin(),
                     [](double power) { return std::copysign(std::sqrt(std::abs(power)), power); });
      add_chunk<1>(first_column + i, count, expected.data() + i, roots.data());
    } else if (components_ == 1) {
      add_chunk<1>(first_column + i, count, expected.data() + i, actual + i);
    } else {
      add_chunk<2>(first_column + i, count, expected.data() + 2 * i, actual + 2 * i);
    }
  }
}

template void RowErrors::add(std::int64_t, std::span<const double>, const float*);
template void RowErrors::add(std::int64_t, std::span<const double>, const double*);

double RowErrors::error_ratio() const {
  if (samples_ == 0) return 0;
  const double rms = std::sqrt(error_squares_ / static_cast<double>(samples_));
  return std::max(ratio(std::sqrt(largest_square_), limits_.max_error * scale_),
                  ratio(rms, limits_.rms_error * scale_));
}

CheckResult RowErrors::verdict(std::span<const RowErrors> rows) {
  CheckResult result;
  long double errors = 0;
  long double squares = 0;
  for (const RowErrors& row : rows) {
    const long double scale = row.scale_;
    errors += row.error_squares_ / (scale * scale);
    squares += row.expected_squares_ / (scale * scale);
    if (&row == rows.data() || row.error_ratio() > result.error_ratio) {
      result.error_ratio = row.error_ratio();
      result.worst = row.worst_;
      if (row.reduction_.output != OutputKind::power) continue;
      for (auto* root : {&result.worst.expected, &result.worst.actual})
        *root = root->real() * std::abs(root->real());
    }
  }
  result.rel_l2 = ratio(std::sqrt(errors), std::sqrt(squares));
  return result;
}

}  // namespace wavebench
