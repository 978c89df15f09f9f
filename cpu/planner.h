// Chooses, for each mask, between direct sums and overlap-save, and which masks share a block's spectrum.
#pragma once

#include <cstdint>
#include <vector>

#include "core/batch_engine.h"
#include "cpu/mask_support.h"

namespace wavebench::cpu {

/// Masks that are applied together.
struct MaskGroup {
  std::vector<MaskSupport> masks;
  /// The samples from one point of the result to the next: the hop, or else more for interpolated masks.
  std::int64_t fold = 1;
  std::int64_t block = 0;    ///< Points of the inverse transform, or 0 for direct sums.
  std::int64_t overlap = 0;  ///< Points of a block that give no output: even, and twice any reach or more.
  double work = 0;           ///< Estimated vector operations for one column of all the masks.
};

/// The cheapest grouping by a fixed cost model, so that a plan, and with it every output bit, is the same on
/// each run. Groups with larger blocks come first. `forced_block` is as in Tuning.
std::vector<MaskGroup> plan_groups(const BatchPlan& batch, int lanes, std::int64_t forced_block);

}  // namespace wavebench::cpu
