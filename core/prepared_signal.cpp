#include "core/prepared_signal.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/error.h"
#include "core/rounding.h"
#include "core/run_checks.h"
#include "core/signal.h"
#include "core/text.h"
#include "core/wording.h"

namespace wavebench {
namespace {

long double mean_of(std::span<const double> line) {
  return std::accumulate(line.begin(), line.end(), 0.0L) / static_cast<long double>(line.size());
}

long double from_middle(std::size_t n, std::size_t size) {
  return static_cast<long double>(n) - (static_cast<long double>(size) - 1) / 2;
}

/// The line of least squares, which passes through the mean.
struct LineFit {
  long double slope = 0;
  long double variance = 0;       ///< Of the samples.
  long double line_variance = 0;  ///< The part of that which the line explains.
};

LineFit fit_line(std::span<const double> line, long double mean) {
  if (line.size() < 2) return {};
  long double moment = 0;
  long double squares = 0;
  for (std::size_t n = 0; n < line.size(); ++n) {
    moment += from_middle(n, line.size()) * (line[n] - mean);
    squares += (line[n] - mean) * (line[n] - mean);
  }
  const auto size = static_cast<long double>(line.size());
  const long double slope = moment / (size * (size * size - 1) / 12);
  return {slope, squares / size, slope * moment / size};
}

/// Subtracts the mean, or the line of least squares, and returns its peak.
double remove_trend(std::span<double> line, Detrend detrend) {
  const long double mean = mean_of(line);
  const long double slope = detrend == Detrend::linear ? fit_line(line, mean).slope : 0;
  for (std::size_t n = 0; n < line.size(); ++n)
    line[n] = static_cast<double>(line[n] - mean - slope * from_middle(n, line.size()));
  return static_cast<double>(std::abs(mean) + std::abs(slope * from_middle(0, line.size())));
}

/// The most that any mask can multiply a signal's peak by.
double largest_gain(const MaskBank& bank) {
  double largest = 0;
  for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
    double sum = 0;
    for (const double value : bank.mask(mask)) sum += std::abs(value);
    largest = std::max(largest, sum);
  }
  return largest;
}

/// `power_gain` is that gain if powers are wanted, and otherwise 0.
void check_range(std::span<const double> channel, Precision precision, double power_gain) {
  with_precision(precision, [&]<Real T>(T) {
    const double largest = checked_peak<T>(channel) * power_gain;
    if (largest == 0 || largest >= std::sqrt(std::numeric_limits<T>::min())) return;
    throw InputError("the power underflows " + std::string(to_string(precision)) +
                     ", since no coefficient can exceed " + printed("%.3g", largest) +
                     ": scale the signal up, or give --output magnitude");
  });
}

}  // namespace

std::string_view to_string(Detrend detrend) {
  if (detrend == Detrend::none) return "none";
  return detrend == Detrend::mean ? "mean" : "linear";
}

Detrend parse_detrend(std::string_view text) {
  for (const Detrend detrend : {Detrend::none, Detrend::mean, Detrend::linear}) {
    if (text == to_string(detrend)) return detrend;
  }
  throw InputError("unknown --detrend " + quote(text) + ": use none, mean or linear");
}

// Tap k becomes i h[k], which meets an imaginary part, and h[k], which meets the real part before it. An odd
// mask needs one zero more, to keep its centre on a real part.
MaskBank SampleLayout::engine_bank(const MaskBank& bank) const {
  if (stride == 1) return bank;
  std::vector<double> values;
  std::vector<std::int64_t> lengths;
  for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
    const std::int64_t length = bank.length(mask);
    for (std::int64_t k = 0; k < length; ++k) {
      const std::complex<double> tap = bank.tap(mask, k);
      values.insert(values.end(), {-tap.imag(), tap.real(), tap.real(), tap.imag()});
    }
    if (length % 2 == 1) values.insert(values.end(), {0, 0});
    lengths.push_back(2 * length + length % 2);
  }
  return {std::move(values), lengths, true};
}

Reduction SampleLayout::engine_reduction(const Reduction& reduction) const {
  check_hop(reduction.hop);
  return {std::min(reduction.hop, samples) * stride,
          reduction.output};  // A longer hop gives the same one column.
}

PreparedSignal prepare_signal(Channels signal, const Preparation& how, std::int64_t oversample,
                              const MaskBank& bank, const Reduction& reduction, Precision precision) {
  const std::int64_t length = signal.length;
  const std::int64_t parts = signal.is_complex ? 2 : 1;
  if (how.conjugate && !signal.is_complex)
    throw InputError("--conjugate applies to a complex signal: give --iq, or leave it out");
  check_oversample(std::ssize(signal.values), oversample);
  const double power_gain = reduction.output == OutputKind::power ? largest_gain(bank) : 0;
  const std::span<double> values = signal.values;
  std::vector<double> trends;
  if (values.empty()) check_range(values, precision, power_gain);
  for (std::int64_t first = 0; first < std::ssize(values); first += parts * length) {
    const std::span<double> channel = values.subspan(first, parts * length);
    if (how.detrend != Detrend::none) {
      checked_peak<double>(channel);
      trends.push_back(remove_trend(channel.first(length), how.detrend));
      if (parts == 2)
        trends.back() = std::hypot(trends.back(), remove_trend(channel.last(length), how.detrend));
    }
    if (how.conjugate) std::ranges::transform(channel.last(length), channel.begin() + length, std::negate{});
    check_range(channel, precision, power_gain);
  }

  SampleLayout layout{length * oversample, parts};
  if (how.edges != EdgeRule::zeros)
    layout.padding = round_up(parts * (bank.max_length() / 2), layout.engine_reduction(reduction).hop);
  if (parts == 1 && oversample == 1 && layout.padding == 0) return {std::move(signal.values), layout, trends};

  const std::int64_t margin = layout.padding / parts;
  std::vector<double> samples;
  samples.reserve(static_cast<std::size_t>(std::ssize(values) / length * (layout.samples + 2 * margin)));
  for (std::int64_t first = 0; first < std::ssize(values); first += parts * length) {
    for (std::int64_t n = -margin; n < layout.samples + margin; ++n) {
      for (std::int64_t part = 0; part < parts; ++part)
        samples.push_back(n % oversample == 0
                              ? values[first + part * length + sample_at(n / oversample, length, how.edges)]
                              : 0);
    }
  }
  return {std::move(samples), layout, trends};
}

std::optional<std::string> step_note(std::span<const double> values, std::int64_t length,
                                     const Preparation& how) {
  if (how.detrend == Detrend::linear || how.edges != EdgeRule::zeros) return std::nullopt;
  const std::string outcome =
      ", so its step to the zeros beyond the ends can outshine real features: give --detrend ";
  for (; !values.empty(); values = values.subspan(length)) {
    const long double mean = mean_of(values.first(length));
    const LineFit fit = fit_line(values.first(length), mean);
    const long double deviation = std::sqrt(fit.variance);
    if (how.detrend == Detrend::none && std::abs(mean) > deviation)
      return "the signal's mean, " + printed("%.4g", static_cast<double>(mean)) +
             ", is larger than its standard deviation, " + printed("%.3g", static_cast<double>(deviation)) +
             outcome + "mean or --edges reflect";
    if (2 * fit.line_variance > fit.variance)
      return "a straight line makes up most of the signal's variance" + outcome + "linear or --edges reflect";
  }
  return std::nullopt;
}

}  // namespace wavebench
