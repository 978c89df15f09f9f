#include "validate/verdict_notes.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/counter_random.h"
#include "core/median.h"
#include "core/parallel_rows.h"
#include "core/text.h"
#include "reference/truth.h"
#include "validate/row_model.h"

namespace wavebench {
namespace {

// A row's variation is estimated from so many true samples.
constexpr std::int64_t variation_samples = 127;
// A limit of this part of a row's median deviation lets a quarter of its samples be flat, if it is noise.
constexpr double telling_part = 0.5;
// A limit below this part of what the signal's steps could give shows that the mask rejects the signal.
constexpr double rejected_part = 0.125;

/// The changes from one sample to the next, without those that the largest sample's rounding would hide.
struct SignalSteps {
  explicit SignalSteps(const StoredOutput& output) {
    const std::span<const double> signal = output.signal;
    const auto [lowest, highest] = std::ranges::minmax(signal);
    const double least = std::max(-lowest, highest) * epsilon(output.precision) / 4;
    std::vector<double> steps;
    for (std::size_t n = 1; n < signal.size(); ++n) {
      if (const double step = std::abs(signal[n] - signal[n - 1]); step > least) steps.push_back(step);
    }
    if (steps.empty()) return;
    are_rare = 2 * steps.size() < signal.size();
    typical = median(std::move(steps));
  }

  double typical = 0;
  bool are_rare = false;  ///< As in an impulse or a square wave.
};

/// The truth at seeded places away from the ends, where an offset makes large swings. A long mask leaves the
/// middle quarter.
Samples inner_truth(const StoredOutput& output, const MaskBank& bank, std::int64_t mask) {
  const std::int64_t margin = std::min(bank.length(mask) / 2, 3 * output.range.size() / 8);
  const SampleRange inner{output.range.begin + margin, output.range.end - margin};
  const CounterRandom random(0, RandomStream::positions, mask);
  Samples samples;
  for (std::int64_t i = 0; i < std::min(variation_samples, inner.size()); ++i) {
    const auto offset = inner.size() > variation_samples ? random.bits(i) % inner.size() : i;
    const std::int64_t n = inner.begin + static_cast<std::int64_t>(offset);
    samples.push_back(to_samples(true_row(bank, mask, output.signal, {n, n + 1}), bank.components()).front());
  }
  return samples;
}

/// How far each sample is from the median one.
std::vector<double> deviations(const Samples& samples) {
  std::vector<double> values(samples.size());
  const auto middle_of = [&](auto part) {
    std::ranges::transform(samples, values.begin(), part);
    return median(values);
  };
  const std::complex centre(middle_of([](auto z) { return z.real(); }),
                            middle_of([](auto z) { return z.imag(); }));
  std::ranges::transform(samples, values.begin(), [&](auto z) { return std::abs(z - centre); });
  return values;
}

struct RowEvidence {
  double limit = 0;
  double variation = 0;     ///< The truth's median deviation.
  bool is_flat = false;     ///< No deviation exceeds the limit.
  bool is_drowned = false;  ///< The limit hides the row's variation, and the signal's too.
};

RowEvidence row_evidence(const StoredOutput& output, const MaskBank& bank, std::int64_t mask,
                         RowLimits limits, double signal_step) {
  const std::vector<double> spread = deviations(inner_truth(output, bank, mask));
  long double squares = 0;
  for (const long double value : bank.mask(mask)) squares += value * value;
  RowEvidence row{static_cast<double>(std::min(limits.max_error, limits.rms_error)), median(spread)};
  row.is_flat = std::ranges::max(spread) <= row.limit;
  row.is_drowned = row.limit > telling_part * row.variation &&
                   row.limit > rejected_part * std::sqrt(squares) * signal_step;
  return row;
}

/// For one signal's coefficients.
std::string weak_rows_warning(const StoredOutput& output) {
  const MaskBank bank = output.bank.rounded(output.precision);
  const AccuracyRule rule = output.rule();
  const SignalSteps steps(output);
  std::vector<RowEvidence> rows(static_cast<std::size_t>(bank.size()));
  for_each_row(bank.size(), output.threads, [&](std::int64_t mask) {
    const RowLimits limits = rule.limits(bank, mask, output.precision).times(output.tolerance);
    rows[mask] = row_evidence(output, bank, mask, limits, steps.typical);
  });
  // A row that rejects a tone is rightly flat, but some other row must then show that the program works.
  const bool all_flat = !steps.are_rare && std::ranges::all_of(rows, &RowEvidence::is_flat);
  const auto is_weak = [all_flat](const RowEvidence& row) { return all_flat || row.is_drowned; };
  const auto count = std::ranges::count_if(rows, is_weak);
  if (count == 0) return "";

  const auto last = std::find_if(rows.rbegin(), rows.rend(), is_weak);
  std::ostringstream text;
  text.precision(3);
  text << "the pass proves little, because in " << count << " of " << rows.size()
       << " rows the limit is near or above the output's own variation (mask " << rows.rend() - last - 1
       << " may be off by " << last->limit << " and varies by " << last->variation << "). "
       << (output.tolerance > 1 ? "Lower --tolerance, subtract" : "Subtract") << " the signal's offset, "
       << (output.precision == Precision::f32 ? "compute in f64, " : "")
       << "or check on zero-mean noise with --noise";
  return text.str();
}

}  // namespace

std::string weak_pass_warning(const StoredOutput& output) {
  const std::int64_t hop = output.reduction.hop;
  for (std::int64_t signal = 0; signal < output.signals; ++signal) {
    StoredOutput one = output.only(signal);
    one.range = {output.range.begin * hop, (output.range.end - 1) * hop + 1};
    const std::string warning = weak_rows_warning(one);
    if (!warning.empty())
      return (output.signals > 1 ? "for signal " + std::to_string(signal) + ", " : "") + warning;
  }
  return "";
}

bool is_of_rounding_size(const CheckResult& check, Precision precision, double tolerance) {
  // The error must be in the last digits overall, and no one sample may be far out. f32 has few to spare.
  const bool is_f32 = precision == Precision::f32;
  return check.rel_l2 <= (is_f32 ? 3e-5 : 1e-10) && check.error_ratio * tolerance <= (is_f32 ? 16 : 1024);
}

std::string rounding_miss(const StoredOutput& output, const CheckResult& check) {
  if (!is_of_rounding_size(check, output.precision, output.tolerance)) return "";
  StoredOutput excused = output;
  excused.tolerance = std::ldexp(2.0, std::ilogb(check.error_ratio * output.tolerance));
  if (!weak_pass_warning(excused).empty()) {
    return "on this signal a fault cannot be told from rounding, since a limit that passed it would be near "
           "the output's own variation: subtract the signal's offset, or check on zero-mean noise with "
           "--noise";
  }
  return "the miss is of rounding size, as another sound method can leave: --tolerance " +
         format_number(excused.tolerance) + " would pass it";
}

}  // namespace wavebench
