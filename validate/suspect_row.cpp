#include "validate/suspect_row.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace wavebench {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// A model has rounding errors of its own, and so has a fitted gain.
constexpr double model_slack = 2;
// A shift and a gain are fitted to so many samples, and a model is tried on so many before the whole row.
constexpr std::int64_t probe_samples = 128;
// Values nearer the limit than this would fit almost any model.
constexpr double least_probe_peak = 16;
// Shifts are looked for up to a mask's length, and this much more: a few of the widest vectors.
constexpr std::int64_t extra_shift = 64;
// Long enough that planning an FFT for each costs little.
constexpr std::int64_t least_part = std::int64_t{1} << 16;

/// Up to `size` samples of `range`, as nearly centred on `centre` as they can be.
SampleRange around(std::int64_t centre, std::int64_t size, SampleRange range) {
  size = std::min(size, range.size());
  const std::int64_t begin = std::clamp(centre - size / 2, range.begin, range.end - size);
  return {begin, begin + size};
}

std::vector<SampleRange> tiles_of(SampleRange range, const MaskBank& mask) {
  const std::int64_t size = std::max(least_part, 4 * mask.length(0));
  std::vector<SampleRange> tiles;
  for (std::int64_t n = range.begin; n < range.end; n += size)
    tiles.push_back({n, std::min(n + size, range.end)});
  return tiles;
}

/// The squared modulus, with NaN as infinite.
double square(std::complex<double> value) {
  const double result = value.real() * value.real() + value.imag() * value.imag();
  return std::isnan(result) ? infinity : result;
}

/// The least-squares factor from `model` to `row`.
template <class Sum>
std::complex<double> gain_between(std::span<const std::complex<double>> model, const Samples& row) {
  std::complex<Sum> product = 0;
  Sum energy = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const std::complex<Sum> value(model[i]);
    product += std::conj(value) * std::complex<Sum>(row[i]);
    energy += value.real() * value.real() + value.imag() * value.imag();
  }
  return energy > 0 ? std::complex<double>(product / energy) : 0;
}

}  // namespace

SuspectRow::SuspectRow(const StoredOutput& output, const MaskBank& rounded, const AccuracyRule& rule,
                       std::int64_t index)
    : output_(&output), index_(index), mask_(rounded.slice(index, 1)), periods_(output.range) {
  const RowLimits limits = rule.limits(rounded, index, output.precision).times(output.tolerance);
  limit_ = std::max(static_cast<double>(limits.max_error), std::numeric_limits<double>::min());
  rms_limit_ = limits.max_error > 0 ? static_cast<double>(limits.rms_error / limits.max_error) : infinity;
  take_census();
  if (census_.error_ratio > 1) choose_probe();
}

Samples SuspectRow::actual(SampleRange part) const {
  Samples samples = to_samples(output_->read(index_, part), mask_.components());
  for (auto& sample : samples) sample /= limit_;
  return samples;
}

Samples SuspectRow::predicted(const RowModel& model, SampleRange part) const {
  Samples samples = model.predict(output_->signal, part);
  for (auto& sample : samples) sample /= limit_;
  return samples;
}

double SuspectRow::ratio_of(double largest_square, double squares, std::int64_t samples) const {
  const double largest = std::sqrt(largest_square);
  if (std::isinf(rms_limit_)) return largest;
  return std::max(largest, std::sqrt(squares / static_cast<double>(samples)) / rms_limit_);
}

void SuspectRow::take_census() {
  const SampleRange range = output_->range;
  census_.worst = range.begin;
  double largest = 0;
  double squares = 0;
  for (const SampleRange tile : tiles_of(range, mask_)) {
    const Samples row = to_samples(output_->read(index_, tile), mask_.components());
    const Samples truth = predicted({mask_}, tile);
    for (std::int64_t n = tile.begin; n < tile.end; ++n) {
      const std::complex<double> value = row[n - tile.begin];
      const double error = square(value / limit_ - truth[n - tile.begin]);
      squares += error;
      if (error > largest) census_.worst = n;
      largest = std::max(largest, error);
      if (error <= 1) continue;
      ++census_.wrong;
      periods_.add(n);
      if (!std::isfinite(value.real()) || !std::isfinite(value.imag())) ++census_.not_finite;
      if (value == 0.0) ++census_.wrong_zeros;
      if (n - range.begin < range.end - n) {
        census_.head = n - range.begin + 1;
      } else {
        census_.tail = std::max(census_.tail, range.end - n);
      }
    }
  }
  periods_.finish();
  census_.error_ratio = ratio_of(largest, squares, range.size());
}

// The probe keeps to the middle half of the row, away from whatever a shift brings in at the ends.
void SuspectRow::choose_probe() {
  const SampleRange range = output_->range;
  const SampleRange middle{range.begin + range.size() / 4, range.end - range.size() / 4};
  const SampleRange part = around(census_.worst, least_part, middle);
  const Samples row = actual(part);
  probe_ =
      around(part.begin + (std::ranges::max_element(row, {}, square) - row.begin()), probe_samples, middle);
}

double SuspectRow::error_ratio(const RowModel& model, SampleRange part) const {
  const Samples row = actual(part);
  const Samples truth = predicted(model, part);
  const std::complex<double> inverse = 1.0 / model.gain;
  double largest = 0;
  double squares = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const double error = square(row[i] * inverse - truth[i]);
    largest = std::max(largest, error);
    squares += error;
  }
  return ratio_of(largest, squares, part.size());
}

SampleRange SuspectRow::compared_range(const RowModel& model) const {
  const SampleRange range = output_->range;
  const SampleRange inside{std::max(range.begin, model.shift),
                           std::min(range.end, std::ssize(output_->signal) + model.shift)};
  return 4 * inside.size() >= 3 * range.size() ? inside : range;
}

bool SuspectRow::fits(const RowModel& model) const {
  const SampleRange range = compared_range(model);
  const auto part_fits = [&](SampleRange part) { return error_ratio(model, part) <= model_slack; };
  return part_fits(around(census_.worst, probe_samples, range)) &&
         std::ranges::all_of(tiles_of(range, mask_), part_fits);
}

bool SuspectRow::fits_worst_sample(const RowModel& model) const {
  const SampleRange sample{census_.worst, census_.worst + 1};
  return std::abs(actual(sample)[0] / model.gain - predicted(model, sample)[0]) <= model_slack;
}

std::int64_t SuspectRow::best_shift(const RowModel& model, bool any_gain) const {
  const std::int64_t reach = mask_.length(0) + extra_shift;
  const Samples row = actual(probe_);
  const Samples truth = predicted(model, {probe_.begin - reach, probe_.end + reach});
  std::int64_t best = 0;
  double least = infinity;
  // Outwards from 0, and only for a clear gain, so that a periodic signal gives its shortest shift.
  for (std::int64_t step = 0; step <= 2 * reach; ++step) {
    const std::int64_t shift = step % 2 == 0 ? -step / 2 : (step + 1) / 2;
    const auto moved = std::span(truth).subspan(reach - shift, row.size());
    const std::complex<double> gain = any_gain ? gain_between<double>(moved, row) : 1;
    double misfit = 0;
    for (std::size_t i = 0; i < row.size() && misfit < least; ++i) misfit += square(row[i] - gain * moved[i]);
    if (misfit >= least) continue;
    best = shift;
    least = misfit;
    if (misfit <= square(gain)) break;
  }
  return best;
}

std::optional<RowModel> SuspectRow::adjusted(RowModel model, bool find_shift, bool find_gain) const {
  if (!find_shift && !find_gain) return model;
  if (find_shift) {
    model.shift = best_shift(model, find_gain);
    if (model.shift == 0) return std::nullopt;
  }
  const Samples truth = predicted(model, probe_);
  if (std::abs(std::ranges::max(truth, {}, square)) < least_probe_peak) return std::nullopt;
  if (find_gain) model.gain = gain_between<long double>(truth, actual(probe_));
  return std::isnormal(std::abs(model.gain)) ? std::optional(model) : std::nullopt;
}

bool SuspectRow::is_rounded_to(int bits) const {
  const auto is_short = [&](double value) { return round_to_bits(value, bits) == value; };
  for (const SampleRange tile : tiles_of(output_->range, mask_)) {
    if (!std::ranges::all_of(output_->read(index_, tile), is_short)) return false;
    const Samples row = actual(tile);
    const Samples truth = predicted({mask_}, tile);
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!(std::abs(row[i] - truth[i]) <= model_slack + std::ldexp(std::abs(truth[i]), 1 - bits)))
        return false;
    }
  }
  return true;
}

}  // namespace wavebench
