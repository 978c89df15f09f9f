#include "validate/output_check.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "core/batch_engine.h"
#include "core/buffer.h"
#include "core/counter_random.h"
#include "core/error.h"
#include "core/parallel_rows.h"
#include "reference/fftw_engine.h"
#include "reference/truth.h"
#include "validate/diagnosis.h"
#include "validate/true_columns.h"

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

/// Adds to a row's errors those of the columns from `first` on, as many as are expected.
using Compare = std::function<void(RowErrors& errors, std::int64_t row, std::int64_t first,
                                   std::span<const double> expected)>;

Compare compare_with_reader(const StoredOutput& output) {
  return [&output](RowErrors& errors, std::int64_t row, std::int64_t first,
                   std::span<const double> expected) {
    const std::int64_t columns = std::ssize(expected) / output.reduction.components(output.bank.components());
    errors.add(first, expected, output.read(row, {first, first + columns}).data());
  };
}

/// What an engine should have made, a mask at a time.
class RowChecker {
 public:
  RowChecker(const StoredOutput& output, Compare compare)
      : output_(output),
        bank_(output.bank.rounded(output.precision)),
        compare_(std::move(compare)),
        rows_(static_cast<std::size_t>(output.signals * bank_.size())) {
    for (std::int64_t signal = 0; signal < output.signals; ++signal) {
      rules_.push_back(output.rule(signal));
    }
  }

  CheckResult check() {
    const bool small = is_small();
    for_each_row(bank_.size(), output_.threads, [&](std::int64_t mask) {
      const RowLimits unit =
          AccuracyRule::unit_limits(bank_, mask, output_.precision).times(output_.tolerance);
      for (std::int64_t signal = 0; signal < output_.signals; ++signal) {
        rows_[row_of(signal, mask)] = {rules_[signal].limits(unit), mask, bank_.components(),
                                       output_.reduction,
                                       output_.signals > 1 ? std::optional(signal) : std::nullopt};
      }
      const bool too_short = output_.precision == Precision::f64 && bank_.length(mask) < fewest_fftw_taps;
      small || too_short ? against_truth(mask) : against_fftw(mask);
    });
    return RowErrors::verdict(rows_);
  }

 private:
  std::int64_t row_of(std::int64_t signal, std::int64_t mask) const { return signal * bank_.size() + mask; }
  std::int64_t samples() const { return std::ssize(output_.signal_at(0)); }

  bool is_small() const {
    double per_column = 0;
    for (std::int64_t mask = 0; mask < bank_.size(); ++mask) {
      per_column += static_cast<double>(std::min(bank_.length(mask), samples()));
    }
    const std::int64_t values = output_.signals * output_.range.size() * bank_.components();
    return per_column * static_cast<double>(values) <= truth_budget;
  }

  void compare(std::int64_t row, std::int64_t first, std::span<const double> expected) {
    if (!expected.empty()) compare_(rows_[row], row, first, expected);
  }

  void against_truth(std::int64_t mask) {
    const SampleRange range = output_.range;
    for (std::int64_t signal = 0; signal < output_.signals; ++signal) {
      for (std::int64_t first = range.begin; first < range.end; first += least_tile) {
        compare(row_of(signal, mask), first,
                true_columns(bank_, mask, output_.signal_at(signal), output_.reduction,
                             {first, std::min(first + least_tile, range.end)}));
      }
    }
  }

  void against_fftw(std::int64_t mask) {
    const int components = bank_.components();
    const Reduction& reduction = output_.reduction;
    const SampleRange range{output_.range.begin * reduction.hop, (output_.range.end - 1) * reduction.hop + 1};
    const auto fftw = fftw_engine().plan({bank_.slice(mask, 1), samples(), Precision::f64});
    const std::int64_t tile_samples = std::max(least_tile, masks_per_tile * bank_.length(mask));
    Buffer<double> tile(std::min(tile_samples, range.size()) * components);
    const std::vector<std::int64_t> spots = spot_positions(range, mask);
    auto spot = spots.begin();

    RowErrors fftw_errors(rules_.front().limits(bank_, mask, Precision::f64), mask, components);
    for (std::int64_t signal = 0; signal < output_.signals; ++signal) {
      const std::span<const double> input = output_.signal_at(signal);
      // On the first signal, which has the spots, a short first tile moves the blocks. So `fftw` is not
      // compared only with its own rounding errors.
      const std::int64_t first_tile = signal == 0 ? end_samples - 1 : tile_samples;
      SampleRange part{range.begin, std::min(range.begin + first_tile, range.end)};
      for (; part.size() > 0; part = {part.end, std::min(part.end + tile_samples, range.end)}) {
        const std::span<double> expected = tile.span().first(part.size() * components);
        fftw->run(input, part, expected, std::ssize(expected));
        for (; spot != spots.end() && *spot < part.end; ++spot) {
          fftw_errors.add(*spot, true_row(bank_, mask, input, {*spot, *spot + 1}),
                          &expected[(*spot - part.begin) * components]);
        }
        if (reduction.keeps_all()) {
          compare(row_of(signal, mask), part.begin, expected);
        } else {
          compare(row_of(signal, mask), reduction.columns_before(part.begin),
                  columns_among(expected, part, reduction));
        }
      }
    }
    if (const CheckResult result = RowErrors::verdict({&fftw_errors, 1}); !result.passed()) {
      throw Error("cannot check the output, because fftw in f64 disagrees with the truth: " +
                  describe(result));
    }
  }

  const StoredOutput& output_;
  MaskBank bank_;
  Compare compare_;
  std::vector<AccuracyRule> rules_;  ///< One for each signal.
  std::vector<RowErrors> rows_;
};

/// The catalogue of faults is for whole rows of coefficients. Of the others, only mixing up two kinds is
/// known.
void explain(const StoredOutput& output, CheckResult& result) {
  StoredOutput worst = output.only(result.worst.signal.value_or(0));
  if (output.reduction.keeps_all()) return diagnose(worst, result);
  for (const OutputKind other : {OutputKind::coefficients, OutputKind::magnitude, OutputKind::power}) {
    worst.reduction.output = other;
    const int components = output.bank.components();
    if (other == output.reduction.output ||
        worst.reduction.components(components) != output.reduction.components(components))
      continue;
    if (passes(worst)) result.cause = "right for --output " + std::string(to_string(other));
  }
}

CheckResult check_rows(const StoredOutput& output, const Compare& compare) {
  CheckResult result = RowChecker(output, compare).check();
  if (!result.passed()) explain(output, result);
  return result;
}

template <Real T>
CheckResult check(const MaskBank& bank, std::span<const double> signal, std::span<const T> output,
                  const CheckOptions& options) {
  const BatchPlan batch{{bank, std::ssize(signal) / options.signals}, options.reduction};
  const SampleRange range = options.range.value_or(SampleRange{0, batch.columns()});
  const int components = batch.components();
  const std::int64_t row_stride = options.row_stride.value_or(range.size() * components);
  if (batch.plan.samples == 0 || range.size() == 0)
    throw InputError("there is nothing to check: the signal or the range is empty");
  check_batch_layout(batch, std::ssize(signal), range, std::ssize(output), row_stride);

  const StoredOutput stored{.bank = bank,
                            .signal = signal,
                            .precision = precision_of<T>,
                            .range = range,
                            .read = rows_in_memory(output, range, row_stride, components),
                            .zero_mean_noise = options.zero_mean_noise,
                            .threads = options.threads,
                            .reduction = options.reduction,
                            .signals = options.signals};
  // In place: a copy of each tile would slow every benchmark's check.
  return check_rows(stored, [&](RowErrors& errors, std::int64_t row, std::int64_t first, auto expected) {
    errors.add(first, expected, output.data() + row * row_stride + (first - range.begin) * components);
  });
}

}  // namespace

bool passes(const StoredOutput& output) {
  return RowChecker(output, compare_with_reader(output)).check().passed();
}

CheckResult check_output(const StoredOutput& output) {
  return check_rows(output, compare_with_reader(output));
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
