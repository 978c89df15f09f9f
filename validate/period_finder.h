// Finds the period with which a row's wrong samples repeat, as they do when every tile has the same fault.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/engine.h"

namespace wavebench {

/// A window that repeats along a row and holds all its wrong samples. The range's own ends may cut a tile
/// short, so up to `width` samples there may be wrong too.
struct TilePattern {
  std::int64_t period = 0;
  std::int64_t start = 0;  ///< Of the window, modulo the period, counted from the start of the signal.
  std::int64_t width = 0;
  std::int64_t tiles = 0;  ///< The repeats of the window that lie inside the range.
  std::int64_t wrong_tiles = 0;
  bool is_filled = false;  ///< In the wrong tiles, at least half of the window is wrong.

  /// How far the window's start lies into a tile, if tiles are counted from sample `origin`.
  std::int64_t offset(std::int64_t origin) const;
  /// Whether the window includes the first or the last sample of such tiles.
  bool touches_tile_end(std::int64_t origin) const;
  bool is_sparse() const { return 4 * wrong_tiles < 3 * tiles; }
};

/// Takes a row's wrong samples in order. Its memory is bounded: the first runs of them choose the period, and
/// the rest must agree.
class PeriodFinder {
 public:
  explicit PeriodFinder(SampleRange range) : range_(range) {}

  void add(std::int64_t sample) {
    if (sample != open_.end) close_run(sample);
    open_.end = sample + 1;
  }
  void finish();

  /// After finish(). Nothing unless chance could hardly have made the pattern.
  const std::optional<TilePattern>& pattern() const { return pattern_; }
  /// After finish(). Whether some samples are wrong, and a pattern found in another row holds them all.
  bool agrees_with(const TilePattern& pattern) const;

 private:
  void close_run(std::int64_t next);
  void choose_pattern(std::int64_t end);
  void extend_pattern(SampleRange run);
  bool holds(const TilePattern& pattern, SampleRange run) const;

  SampleRange range_;
  SampleRange open_{0, 0};
  std::vector<SampleRange> runs_;
  bool is_chosen_ = false;  ///< If before finish(), runs_ is empty.
  std::optional<TilePattern> pattern_;
  std::int64_t widest_ = 0;      ///< The width to which later runs may stretch the window.
  std::int64_t last_start_ = 0;  ///< Of the latest run.
};

/// Whether the signal repeats, up to its sign, after `period` samples but not after half as many. Then any
/// fault makes errors with that period.
bool signal_has_period(std::span<const double> signal, SampleRange range, std::int64_t period);

}  // namespace wavebench
