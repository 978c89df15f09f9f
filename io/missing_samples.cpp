#include "io/missing_samples.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <span>

#include "core/precision.h"
#include "core/text.h"
#include "core/wording.h"

namespace wavebench {
namespace {

bool is_finite(double sample) { return std::isfinite(sample); }

/// An array of float32 holds -99.9 as -99.90000153.
bool is_same(double sample, double value) {
  return sample == value || (std::abs(value) < 1e39 && sample == round_to_f32(value));
}

/// Nines such as -999, 99.99 or the -999.25 of well logs, the limits of 16 and 32 bits, and anything from
/// 1e20 on.
bool is_usual_sentinel(double sample) {
  constexpr double sizes[] = {9.99,   9.999,   99,       99.9,  99.99,  99.999,  999,        999.25,
                              999.9,  999.99,  999.999,  9999,  9999.9, 9999.99, 99999,      99999.9,
                              999999, 9999999, 99999999, 32767, 32768,  65535,   2147483647, 2147483648};
  const double size = std::abs(sample);
  return size >= 1e20 || std::ranges::any_of(sizes, [&](double usual) { return is_same(size, usual); });
}

/// How often each sentinel comes that lies beyond the other samples by more than half of their range, or is
/// negative where they never are.
void count_sentinels(std::span<const double> samples, std::map<double, std::size_t>& counts) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double sample : samples) {
    if ((sample >= low && sample <= high) || !is_finite(sample) || is_usual_sentinel(sample)) continue;
    low = std::min(low, sample);
    high = std::max(high, sample);
  }
  const double above = (high - low) / 2;
  const double below = low >= 0 ? std::min(above, low) : above;
  constexpr std::size_t most_kinds = 4;  // With more, the signal itself is that large.
  for (const double sample : samples) {
    if (low > high || counts.size() > most_kinds) break;
    if (is_finite(sample) && (low - sample > below || sample - high > above)) ++counts[sample];
  }
  if (counts.size() > most_kinds) counts.clear();
}

/// A gap at either end takes the nearest sample. At least one sample is finite.
void interpolate_gaps(std::span<double> samples) {
  auto gap = samples.begin();
  while ((gap = std::find_if_not(gap, samples.end(), is_finite)) != samples.end()) {
    const auto after = std::find_if(gap, samples.end(), is_finite);
    const double left = gap == samples.begin() ? *after : gap[-1];
    const double right = after == samples.end() ? left : *after;
    const auto steps = static_cast<double>(after - gap + 1);
    for (std::int64_t step = 1; gap != after; ++step) {
      *gap++ = std::lerp(left, right, static_cast<double>(step) / steps);
    }
  }
}

}  // namespace

std::vector<double> missing_numbers(const SignalOptions& options) {
  std::vector<double> numbers;
  for (std::string value : options.missing) {
    std::ranges::replace(value, ',', '.');
    if (const auto number = parse_number(value)) numbers.push_back(*number);
  }
  return numbers;
}

void fill_missing(SignalFile& signal, const SignalOptions& options, const InputFile& file) {
  const std::vector<double> named = missing_numbers(options);
  const auto is_gap = [&](double sample) {
    return !is_finite(sample) ||
           std::ranges::any_of(named, [&](double value) { return is_same(sample, value); });
  };
  const std::int64_t length = signal.length();
  std::map<double, std::size_t> sentinels;
  std::int64_t filled = 0;
  for (std::int64_t start = 0; start < std::ssize(signal.samples); start += length) {
    const std::span<double> line = std::span(signal.samples).subspan(start, length);
    const std::string place =
        signal.channels > 1 ? " in channel " + std::to_string(start / length / signal.parts() + 1) : "";
    const auto first = std::ranges::find_if(line, is_gap);
    if (first != line.end() && options.fill == Fill::refuse) {
      file.refuse("has " + format_number(*first) + " at index " + std::to_string(first - line.begin()) +
                  place + ": fix it, or give --fill linear or --fill zero");
    }
    const auto gaps = std::count_if(first, line.end(), is_gap);
    if (gaps == length) file.refuse("has no samples" + place + ": every value is missing");
    std::replace_if(first, line.end(), is_gap, NAN);
    count_sentinels(line, sentinels);
    if (options.fill == Fill::linear) interpolate_gaps(line);
    if (options.fill == Fill::zero) std::ranges::replace_if(line, std::not_fn(is_finite), 0.0);
    filled += gaps;
  }
  if (filled > 0)
    signal.notes.push_back("filled " + std::to_string(filled) + " of " +
                           std::to_string(signal.samples.size()) + " samples");
  for (const auto& [value, count] : sentinels) {
    signal.notes.push_back(format_number(value) + ", in " + count_text(count, "sample") +
                           ", lies far outside the others: if it marks a missing sample, give --missing=" +
                           format_number(value) + " --fill linear");
  }
}

}  // namespace wavebench
