// The loop of every transform: the output is computed, checked and handed over one tile at a time, with any
// engine, by one rank or many. So it may be far larger than memory.
#pragma once

#include <map>

#include "core/buffer.h"
#include "core/registry.h"
#include "transform/tile_dealer.h"
#include "transform/tile_grid.h"

namespace wavebench {

/// Takes part of one row of the output. A complex sample is two values. In a batch, the range is of columns,
/// and the rows of a later signal are numbered on from the last mask.
template <Real T>
using RowSink = std::function<void(std::int64_t mask, SampleRange range, std::span<const T> values)>;

}  // namespace wavebench

namespace wavebench::mpi {

struct Distribution {
  Schedule schedule = Schedule::dynamic;
  /// Unset: TileGrid::choose. Every rank must give the same.
  std::optional<TileGrid> grid{};
  /// Whether a band's engine stays planned for later runs. Otherwise a rank holds one at a time.
  bool keeps_plans = false;
  /// As in a BatchPlan. The signals lie end to end, and a grid must have been made for that batch.
  Reduction reduction{};
  std::int64_t signals = 1;
  /// Samples at each end of each signal, beyond the plan's, that get no columns. A multiple of the hop.
  std::int64_t padding = 0;
};

/// Making, running and destroying it are collective, and every rank throws any rank's error.
template <Real T>
class DistributedTransform {
 public:
  /// Every rank gives the same plan, but for its options: see place_engine().
  DistributedTransform(const Communicator& ranks, EngineInfo engine, Plan plan, Distribution how = {});

  /// Every output sample of every mask goes to `sink` on exactly one rank. Each rank sees the whole `signal`,
  /// as through a SharedArray, so a tile's halo needs no message. `sink` may make MPI calls, but no
  /// collective one. Throws InputError if a sample overflows the precision.
  void run(std::span<const T> signal, const RowSink<T>& sink);

  const TileGrid& grid() const { return grid_; }
  /// The tiles that this rank computed in the last run.
  const std::vector<std::int64_t>& own_tiles() const { return own_tiles_; }
  /// The tile that is being handed to the sink. It shows how far the whole job has come.
  std::int64_t current_tile() const { return own_tiles_.back(); }

  /// Not collective. Computes one tile here, and returns its rows end to end, until the next call.
  std::span<const T> compute(std::span<const T> signal, const Tile& tile);

 private:
  EngineInfo engine_;
  BatchPlan batch_;
  std::int64_t padding_;
  bool keeps_plans_;
  TileGrid grid_;
  TileDealer dealer_;
  std::map<std::int64_t, std::unique_ptr<BatchEngine>> planned_;  // By the band's first mask.
  Buffer<T> rows_;
  std::vector<std::int64_t> own_tiles_;
};

/// Collective. Rank 0's bank, on every rank. The others may give null.
MaskBank broadcast_bank(const Communicator& ranks, const MaskBank* bank);

}  // namespace wavebench::mpi
