// A transform's magnitudes, gathered into the pixels of a plot as they stream past. A pixel keeps the largest
// that falls in it, so a click in ten million samples still shows, and memory does not grow with the signal.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "transform/transform_record.h"

namespace wavebench {

class Scalogram {
 public:
  static constexpr int width = 1100;
  static constexpr int height = 600;

  explicit Scalogram(const TransformRecord& record);

  /// As a RowSink, for the record's kind of output without its hop.
  template <Real T>
  void add(std::int64_t mask, SampleRange range, std::span<const T> values);

  /// The magnitude that a pixel shows. y runs down.
  double at(int x, int y) const;
  double largest() const;
  /// The row of the transform that lies nearest to a row of pixels.
  std::int64_t mask_at(int y) const { return mask_at_[static_cast<std::size_t>(y)]; }

  /// The vertical axis measures a level: the logarithm of frequency, or the frequency itself if the rows'
  /// are evenly spaced, or for ready masks minus the row's number.
  bool is_linear() const { return is_linear_; }
  double level_of(double frequency) const { return is_linear_ ? frequency : std::log(frequency); }
  double frequency_at(double level) const { return is_linear_ ? level : std::exp(level); }
  double top() const { return top_; }
  double bottom() const { return bottom_; }
  /// How far below the top, in pixels, such a level lies.
  double y_of(double level) const { return (top_ - level) / (top_ - bottom_) * height; }

  /// What has been gathered. Parts of one transform combine by the maximum of each element.
  std::span<double> cells() { return cells_; }

 private:
  void place_rows(const std::vector<double>& levels);

  bool takes_powers_;
  bool is_linear_;
  std::int64_t samples_;
  std::int64_t bins_;  ///< In time: one for each column of pixels, or for each sample if they are fewer.
  double top_ = 0;
  double bottom_ = 0;
  std::vector<int> line_of_mask_;
  std::vector<std::int64_t> mask_at_;
  std::vector<double> cells_;  ///< `height` lines of `bins_`.
};

}  // namespace wavebench
