// Decides which masks share the transforms of gpu-fft, at which size, and which are split into parts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "gpu/kernel_code.h"

namespace wavebench::gpu {

/// The samples that one transform yields for each mask. Real masks use its imaginary part too.
constexpr std::int64_t tile_samples(std::int64_t hop, int components) {
  return components == 1 ? 2 * hop : hop;
}

/// The outputs to keep of a transform: whole warps of them, so that every tile's stores are aligned alike.
constexpr std::int64_t hop_of(std::int64_t size, std::int64_t taps) {
  const std::int64_t valid = size - taps + 1;
  return valid < warp_threads ? valid : valid / warp_threads * warp_threads;
}

/// `total` in equal shares of at most `most`, which is the share.
constexpr std::int64_t even_share(std::int64_t total, std::int64_t most) {
  return divide_up(total, divide_up(total, std::max<std::int64_t>(most, 1)));
}

/// What can be tuned without a rebuild. The planner chooses whatever is 0.
struct FftTuning {
  std::int64_t size = 0;         ///< Of every transform.
  std::int64_t group_masks = 0;  ///< The most masks in a group.
  std::int64_t split_taps = 0;   ///< Masks of more taps are split, and others only if they fit no transform.
  std::int64_t block_tiles =
      0;  ///< The tiles of a split mask in one block, if the device has room for that many.
  /// For the spectra of one pass's segments. Every split mask reads them all, so they should stay in L2.
  std::int64_t segments_mib = 32;
  /// A transform's product, exchanges and stores cost about as much as this many radix-2 stages.
  std::int64_t overhead_stages = 8;
  /// Likewise for loading one more spectrum from L2.
  std::int64_t load_stages = 8;
};

struct FftProblem {
  std::vector<std::int64_t> lengths;
  int components = 1;
  int value_bytes = 0;
  std::int64_t samples = 0;
  int multiprocessors = 1;
  int max_shared_bytes = 0;
  FftTuning tuning{};
};

/// What one run's kernels do. All but the first count complex points.
struct FftWork {
  std::int64_t transforms = 0;  ///< Forward and inverse.
  std::int64_t points = 0;      ///< Of those transforms.
  std::int64_t products = 0;
  std::int64_t loads = 0;  ///< Of spectra, from global memory.

  FftWork& operator+=(const FftWork& other);
};

/// Masks that fit a transform whole, and share those of the signal.
struct PlannedGroup {
  std::vector<std::int64_t> masks;  ///< The longest first.
  int size = 0;
  int hop = 0;
};

/// A split mask has a part for every `hop` taps, counted both ways from its centre. So all masks meet the
/// same segments of the signal. The last part may have one tap more, for which a transform has room.
struct MaskParts {
  MaskParts() = default;
  MaskParts(std::int64_t length, int hop);
  int count() const { return before + after; }

  int before = 0;
  int after = 0;  ///< The first of these begins with the centre.
};

/// The two launches that make a stretch of the split masks' rows.
struct SplitPass {
  int tiles = 0;
  int segments = 0;
  int block_tiles = 0;
  int mask_blocks = 0;
};

/// How the split masks are run.
struct SplitLayout {
  int hop() const { return size / 2; }
  std::int64_t pass_samples() const { return pass_tiles * tile_samples(hop(), components); }
  /// For up to pass_samples().
  SplitPass pass(std::int64_t samples) const;
  FftWork work(std::int64_t samples) const;

  int size = 0;
  int components = 1;
  int value_bytes = 0;
  std::int64_t masks = 0;
  std::int64_t parts = 0;  ///< Of them all.
  MaskParts longest{};
  int pass_tiles = 0;
  int most_block_tiles = 0;
  int wanted_blocks = 0;  ///< Blocks get fewer tiles if a pass would have fewer blocks than this.
};

/// Masks are numbered as in the problem.
struct FftPlan {
  /// For a range of this many samples.
  FftWork work(std::int64_t samples) const;

  int components = 1;
  std::vector<std::int64_t> split_masks{};  ///< The longest first.
  SplitLayout split{};
  std::vector<PlannedGroup> groups{};
};

/// The plan that costs least. Throws Unavailable if the device has the shared memory for no size that it may
/// use.
FftPlan plan_ffts(const FftProblem& problem);

}  // namespace wavebench::gpu
