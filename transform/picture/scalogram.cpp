#include "transform/picture/scalogram.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace wavebench {
namespace {

bool wants_linear_axis(const TransformRecord& record) {
  const std::vector<double>& chosen = record.chosen_frequencies;
  if (record.picture.periods || chosen.size() < 3) return false;
  constexpr double slack = 1e-6;
  const double step = chosen[1] - chosen[0];
  const auto is_uneven = [&](double a, double b) {
    return !(std::abs(b - a - step) < slack * std::abs(step));
  };
  return std::ranges::adjacent_find(chosen, is_uneven) == chosen.end();
}

template <Real T>
double largest_real(std::span<const T> values) {
  T largest = 0;
  for (const T value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

template <Real T>
double largest_complex(std::span<const T> values) {
  double square = 0;
  for (std::size_t i = 0; i < values.size(); i += 2)
    square = std::max(square, double{values[i]} * values[i] + double{values[i + 1]} * values[i + 1]);
  if (std::isnormal(square)) return std::sqrt(square);
  // The squares left the range of a double. hypot does not, and is far slower.
  double largest = 0;
  for (std::size_t i = 0; i < values.size(); i += 2)
    largest = std::max(largest, std::hypot(double{values[i]}, double{values[i + 1]}));
  return std::min(largest, std::numeric_limits<double>::max());
}

}  // namespace

Scalogram::Scalogram(const TransformRecord& record)
    : takes_powers_(record.reduction.output == OutputKind::power),
      is_linear_(wants_linear_axis(record)),
      samples_(record.plan.samples),
      bins_(std::min<std::int64_t>(samples_, width)),
      cells_(static_cast<std::size_t>(bins_ * height)) {
  std::vector<double> levels = record.frequencies();
  for (double& level : levels) level = level_of(level);
  for (std::int64_t row = 0; !record.spec && row < record.plan.bank.size(); ++row)
    levels.push_back(static_cast<double>(-row));
  std::vector<double> sorted = levels;
  std::ranges::sort(sorted);
  const double same_level = is_linear_ ? 0 : 1e-6;  // Closer than the axis's labels can tell apart.
  sorted.erase(
      std::unique(sorted.begin(), sorted.end(), [&](double a, double b) { return b - a < same_level; }),
      sorted.end());
  // The outer rows get as much room outwards as inwards.
  const std::size_t last = sorted.size() - 1;
  top_ = sorted[last] + (last == 0 ? 1 : sorted[last] - sorted[last - 1]) / 2;
  bottom_ = sorted[0] - (last == 0 ? 1 : sorted[1] - sorted[0]) / 2;
  if (is_linear_) bottom_ = std::max(bottom_, 0.0);
  place_rows(levels);
}

void Scalogram::place_rows(const std::vector<double>& levels) {
  std::vector<std::int64_t> mask_of_line(height, -1);
  for (const double level : levels) {
    const int line = std::clamp(static_cast<int>(y_of(level)), 0, height - 1);
    mask_of_line[static_cast<std::size_t>(line)] = std::ssize(line_of_mask_);
    line_of_mask_.push_back(line);
  }
  std::erase(mask_of_line, -1);
  for (int y = 0; y < height; ++y) {
    const auto distance = [&](std::int64_t mask) {
      return std::abs(line_of_mask_[static_cast<std::size_t>(mask)] - y);
    };
    mask_at_.push_back(std::ranges::min(mask_of_line, {}, distance));
  }
}

template <Real T>
void Scalogram::add(std::int64_t mask, SampleRange range, std::span<const T> values) {
  const bool is_complex = std::ssize(values) != range.size();
  double* line = cells_.data() + line_of_mask_[static_cast<std::size_t>(mask)] * bins_;
  for (std::int64_t begin = range.begin; begin < range.end;) {
    const std::int64_t bin = begin * bins_ / samples_;
    const std::int64_t end = std::min(((bin + 1) * samples_ + bins_ - 1) / bins_, range.end);
    const auto count = static_cast<std::size_t>((end - begin) * (is_complex ? 2 : 1));
    const double largest = (is_complex ? largest_complex<T> : largest_real<T>)(values.first(count));
    line[bin] = std::max(line[bin], takes_powers_ ? std::sqrt(largest) : largest);
    values = values.subspan(count);
    begin = end;
  }
}

double Scalogram::at(int x, int y) const {
  const std::int64_t bin = (2 * x + 1) * bins_ / (std::int64_t{2} * width);
  return cells_[static_cast<std::size_t>(line_of_mask_[static_cast<std::size_t>(mask_at(y))] * bins_ + bin)];
}

double Scalogram::largest() const { return std::ranges::max(cells_); }

template void Scalogram::add(std::int64_t, SampleRange, std::span<const float>);
template void Scalogram::add(std::int64_t, SampleRange, std::span<const double>);

}  // namespace wavebench
