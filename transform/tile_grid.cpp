#include "transform/tile_grid.h"

#include <algorithm>

#include "core/error.h"
#include "core/rounding.h"

namespace wavebench::mpi {
namespace {

// A thread's share of a tile: about a millisecond of the fastest engine, and small enough to stay in cache
// until it is written.
constexpr std::int64_t tile_bytes_per_thread = std::int64_t{4} << 20;
// Block engines waste part of a block at a tile's end, and each row of a tile is one write.
constexpr std::int64_t usual_width = std::int64_t{1} << 17;
// A halo is a mask long and is worked on twice, so a tile is at least this many masks wide.
constexpr std::int64_t width_in_masks = 16;
// A small job is cut finer, until the last tile is a small part of a rank's work,
constexpr std::int64_t tiles_per_rank = 8;
// but not into tiles that take longer to hand out than to compute.
constexpr std::int64_t least_width = 256;

/// The smallest step that covers `total` in as few steps as `most` does, so that the last is not a sliver.
std::int64_t even_step(std::int64_t total, std::int64_t most) {
  return divide_up(total, divide_up(total, most));
}

}  // namespace

TileGrid TileGrid::choose(const Plan& plan, int ranks, int threads) {
  return choose_for_batch({plan}, ranks, threads);
}

TileGrid TileGrid::of_bytes(const Plan& plan, std::int64_t tile_bytes, int ranks) {
  return of_batch_bytes({plan}, tile_bytes, ranks);
}

TileGrid TileGrid::choose_for_batch(const BatchPlan& batch, int ranks, int threads) {
  return of_batch_bytes(batch, tile_bytes_per_thread * std::max(1, threads), ranks);
}

TileGrid TileGrid::of_batch_bytes(const BatchPlan& batch, std::int64_t tile_bytes, int ranks) {
  const MaskBank& bank = batch.plan.bank;
  const std::int64_t columns = batch.columns();
  const std::int64_t item = std::int64_t{batch.plan.precision == Precision::f32 ? 4 : 8} * batch.components();
  const std::int64_t capacity = tile_bytes / item;
  const std::int64_t least_samples = std::max(usual_width, width_in_masks * bank.max_length());
  std::int64_t width = std::max(batch.reduction.columns_before(least_samples), capacity / bank.size());
  width = std::clamp<std::int64_t>(columns, 1, width);
  std::int64_t masks = std::clamp<std::int64_t>(capacity / width, 1, bank.size());
  std::int64_t signals = std::clamp<std::int64_t>(capacity / width / masks, 1, batch.signals);

  const auto is_coarse = [&] {
    return ranks > 1 &&
           divide_up(batch.signals, signals) * divide_up(bank.size(), masks) * divide_up(columns, width) <
               tiles_per_rank * ranks;
  };
  while (is_coarse() && signals > 1) signals = divide_up(signals, 2);
  while (is_coarse() && masks > 1) masks = divide_up(masks, 2);
  while (is_coarse() && width >= 2 * least_width) width = divide_up(width, 2);
  TileGrid grid({bank, columns}, masks, width);
  grid.all_signals_ = batch.signals;
  grid.signals_ = even_step(batch.signals, signals);
  grid.runs_ = divide_up(batch.signals, grid.signals_);
  return grid;
}

TileGrid::TileGrid(const Plan& plan, std::int64_t masks, std::int64_t samples)
    : all_masks_(plan.bank.size()), all_samples_(plan.samples) {
  if (masks < 1 || samples < 1 || plan.samples < 1) throw InputError("a tile needs a mask and a sample");
  masks_ = even_step(all_masks_, masks);
  samples_ = even_step(all_samples_, samples);
  slices_ = divide_up(all_samples_, samples_);
  for (std::int64_t first = 0; first < all_masks_; first += masks_) first_masks_.push_back(first);
  const auto taps = [&](std::int64_t first) {
    const std::span<const std::int64_t> offsets = plan.bank.offsets();
    return offsets[std::min(first + masks_, all_masks_)] - offsets[first];
  };
  std::ranges::stable_sort(first_masks_, std::greater{}, taps);
}

Tile TileGrid::operator[](std::int64_t index) const {
  const std::int64_t first = first_masks_[static_cast<std::size_t>(index / slices_ / runs_)];
  const std::int64_t begin = index % slices_ * samples_;
  const std::int64_t signal = index / slices_ % runs_ * signals_;
  return {first,
          std::min(masks_, all_masks_ - first),
          {begin, std::min(begin + samples_, all_samples_)},
          signal,
          std::min(signals_, all_signals_ - signal)};
}

}  // namespace wavebench::mpi
