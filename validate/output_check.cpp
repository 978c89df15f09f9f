#include "validate/output_check.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "core/buffer.h"
#include "core/counter_random.h"
#include "core/error.h"
#include "reference/fftw_engine.h"
#include "reference/truth.h"
#include "validate/diagnosis.h"
#include "validate/parallel_rows.h"

namespace wavebench {
namespace {

// Multiply-adds that the truth does in some tens of milliseconds. A case with more is large.
constexpr double truth_budget = 0x1p25;
// In f64, `fftw`'s own errors could use up most of what a shorter mask is allowed, and fail a sound engine.
constexpr std::int64_t fewest_fftw_taps = 16;
// The samples of a large row that are compared with the truth: so many at each end, and so many seeded ones.
constexpr std::int64_t end_samples = 32;
constexpr std::int64_t seeded_samples = 64;
// A large row is compared in tiles that fit the cache, but long enough to hold many of `fftw`'s blocks.
constexpr std::int64_t least_tile = std::int64_t{1} << 16;
constexpr std::int64_t masks_per_tile = 64;

/// The samples of a row to compare with the truth, in order.
std::vector<std::int64_t> spot_positions(SampleRange range, std::int64_t mask) {
  std::vector<std::int64_t> positions;
  for (std::int64_t i = 0; i < std::min(end_samples, range.size()); ++i) {
    positions.push_back(range.begin + i);
    positions.push_back(range.end - 1 - i);
  }
  const CounterRandom random(0, RandomStream::positions, mask);
  for (std::int64_t i = 0; i < seeded_samples; ++i) {
    positions.push_back(range.begin + static_cast<std::int64_t>(random.bits(i) % range.size()));
  }
  std::ranges::sort(positions);
  return positions;
}

/// Adds to a row's errors those of the samples from `first` on, as many as are expected.
using Compare = std::function<void(RowErrors& errors, std::int64_t mask, std::int64_t first,
                                   std::span<const double> expected)>;

/// What an engine should have made, a row at a time.
class RowChecker {
 public:
  RowChecker(const StoredOutput& output, Compare compare)
      : bank_(output.bank.rounded(output.precision)),
        signal_(output.signal),
        range_(output.range),
        precision_(output.precision),
        rule_(output.signal, output.zero_mean_noise),
        tolerance_(output.tolerance),
        compare_(std::move(compare)) {}

  RowErrors against_truth(std::int64_t mask) const {
    RowErrors errors = no_errors(mask, precision_, tolerance_);
    for (std::int64_t first = range_.begin; first < range_.end; first += least_tile) {
      compare_(errors, mask, first,
               true_row(bank_, mask, signal_, {first, std::min(first + least_tile, range_.end)}));
    }
    return errors;
  }

  RowErrors against_fftw(std::int64_t mask) const {
    const int components = bank_.components();
    const auto fftw = fftw_engine().plan({bank_.slice(mask, 1), std::ssize(signal_), Precision::f64});
    const std::int64_t tile_samples = std::max(least_tile, masks_per_tile * bank_.length(mask));
    Buffer<double> tile(std::min(tile_samples, range_.size()) * components);
    const std::vector<std::int64_t> spots = spot_positions(range_, mask);
    auto spot = spots.begin();

    RowErrors errors = no_errors(mask, precision_, tolerance_);
    RowErrors fftw_errors = no_errors(mask, Precision::f64, 1);
    // The short first tile moves the blocks, so that `fftw` is never compared with its own rounding errors.
    SampleRange part{range_.begin, std::min(range_.begin + end_samples - 1, range_.end)};
    for (; part.size() > 0; part = {part.end, std::min(part.end + tile_samples, range_.end)}) {
      const std::span<double> expected = tile.span().first(part.size() * components);
      fftw->run(signal_, part, expected, std::ssize(expected));
      for (; spot != spots.end() && *spot < part.end; ++spot) {
        fftw_errors.add(*spot, true_row(bank_, mask, signal_, {*spot, *spot + 1}),
                        &expected[(*spot - part.begin) * components]);
      }
      compare_(errors, mask, part.begin, expected);
    }
    if (const CheckResult result = RowErrors::verdict({&fftw_errors, 1}); !result.passed()) {
      throw Error("cannot check the output, because fftw in f64 disagrees with the truth: " +
                  describe(result));
    }
    return errors;
  }

 private:
  RowErrors no_errors(std::int64_t mask, Precision precision, double tolerance) const {
    return {rule_.limits(bank_, mask, precision).times(tolerance), mask, bank_.components()};
  }

  MaskBank bank_;
  std::span<const double> signal_;
  SampleRange range_;
  Precision precision_;
  AccuracyRule rule_;
  double tolerance_;
  Compare compare_;
};

bool is_small(const MaskBank& bank, std::int64_t samples, SampleRange range) {
  double per_sample = 0;
  for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
    per_sample += static_cast<double>(std::min(bank.length(mask), samples));
  }
  return per_sample * static_cast<double>(range.size() * bank.components()) <= truth_budget;
}

CheckResult check_rows(const StoredOutput& output, const Compare& compare) {
  const RowChecker checker(output, compare);
  const bool small = is_small(output.bank, std::ssize(output.signal), output.range);
  std::vector<RowErrors> rows(static_cast<std::size_t>(output.bank.size()));
  for_each_row(output.bank.size(), output.threads, [&](std::int64_t mask) {
    const bool too_short = output.precision == Precision::f64 && output.bank.length(mask) < fewest_fftw_taps;
    rows[mask] = small || too_short ? checker.against_truth(mask) : checker.against_fftw(mask);
  });
  CheckResult result = RowErrors::verdict(rows);
  if (!result.passed()) diagnose(output, result);
  return result;
}

template <Real T>
CheckResult check(const MaskBank& bank, std::span<const double> signal, std::span<const T> output,
                  const CheckOptions& options) {
  const SampleRange range = options.range.value_or(SampleRange{0, std::ssize(signal)});
  const std::int64_t row_stride = options.row_stride.value_or(range.size() * bank.components());
  check_output_layout(bank, std::ssize(signal), range, std::ssize(output), row_stride);
  if (range.size() == 0) throw InputError("there is nothing to check: the signal or the range is empty");

  const int components = bank.components();
  const StoredOutput stored{bank,
                            signal,
                            precision_of<T>,
                            range,
                            rows_in_memory(output, range, row_stride, components),
                            options.zero_mean_noise,
                            options.threads};
  // In place: a copy of each tile would slow every benchmark's check.
  return check_rows(stored, [&](RowErrors& errors, std::int64_t mask, std::int64_t first, auto expected) {
    errors.add(first, expected, output.data() + mask * row_stride + (first - range.begin) * components);
  });
}

}  // namespace

CheckResult check_output(const StoredOutput& output) {
  return check_rows(output, [&](RowErrors& errors, std::int64_t mask, std::int64_t first, auto expected) {
    const SampleRange part{first, first + std::ssize(expected) / output.bank.components()};
    errors.add(first, expected, output.read(mask, part).data());
  });
}

CheckResult check_output(const MaskBank& bank, std::span<const float> signal, std::span<const float> output,
                         const CheckOptions& options) {
  return check(bank, std::vector<double>(signal.begin(), signal.end()), output, options);
}

CheckResult check_output(const MaskBank& bank, std::span<const double> signal, std::span<const double> output,
                         const CheckOptions& options) {
  return check(bank, signal, output, options);
}

}  // namespace wavebench
