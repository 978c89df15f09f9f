// How a transform's output is cut into tiles: bands of masks by slices of time, and by runs of signals.
#pragma once

#include <vector>

#include "core/batch_engine.h"

namespace wavebench::mpi {

struct Tile {
  std::int64_t first_mask = 0;
  std::int64_t masks = 0;
  SampleRange range{};  ///< Of columns.
  std::int64_t first_signal = 0;
  std::int64_t signals = 1;
};

/// Tiles are numbered band by band, so that a rank can finish with one plan before it needs the next. The
/// bands with the most taps come first, which leaves the quickest tiles to even out the end.
class TileGrid {
 public:
  /// The shape that suits that many ranks, each of that many threads.
  static TileGrid choose(const Plan& plan, int ranks, int threads);
  /// Tiles of about that size, or smaller if that many ranks would have too few. A tile grows beyond it if
  /// one of its rows does.
  static TileGrid of_bytes(const Plan& plan, std::int64_t tile_bytes, int ranks = 1);
  /// Tiles of at most that many masks and samples.
  TileGrid(const Plan& plan, std::int64_t masks, std::int64_t samples);
  /// As `choose` and `of_bytes`. Short signals share a tile.
  static TileGrid choose_for_batch(const BatchPlan& batch, int ranks, int threads);
  static TileGrid of_batch_bytes(const BatchPlan& batch, std::int64_t tile_bytes, int ranks = 1);

  std::int64_t size() const { return std::ssize(first_masks_) * runs_ * slices_; }
  Tile operator[](std::int64_t index) const;
  std::int64_t most_masks() const { return masks_; }
  std::int64_t most_samples() const { return samples_; }
  std::int64_t most_signals() const { return signals_; }

 private:
  std::int64_t all_masks_;
  std::int64_t all_samples_;
  std::int64_t masks_;
  std::int64_t samples_;
  std::int64_t slices_;
  std::int64_t all_signals_ = 1;
  std::int64_t signals_ = 1;
  std::int64_t runs_ = 1;
  std::vector<std::int64_t> first_masks_;
};

}  // namespace wavebench::mpi
