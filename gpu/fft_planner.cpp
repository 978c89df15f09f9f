#include "gpu/fft_planner.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <numeric>
#include <string>

#include "core/error.h"
#include "gpu/kernels/fused_fft.h"

namespace wavebench::gpu {
namespace {

// A group's forward transform is a fifth of its work with 4 masks, and 3% with 32.
constexpr std::int64_t least_group_limit = 4;
constexpr std::int64_t greatest_group_limit = 32;
// Two blocks of the large transform fit on a multiprocessor, so this makes eight waves.
constexpr std::int64_t blocks_per_multiprocessor = 16;
// One more product costs a point four multiply-adds, about as much as this many radix-2 stages.
constexpr int product_stages = 2;

double cost_of(std::int64_t points, std::int64_t stages) {
  return static_cast<double>(points) * static_cast<double>(stages);
}

FftWork group_work(std::int64_t masks, int size, int hop, int components, std::int64_t samples) {
  const std::int64_t tiles = divide_up(samples, tile_samples(hop, components));
  return {tiles * (masks + 1), tiles * (masks + 1) * size, tiles * masks * size, tiles * masks * size};
}

/// The work of `count` passes like this one.
FftWork pass_work(const SplitLayout& layout, const SplitPass& pass, std::int64_t count) {
  const std::int64_t inverses = pass.tiles * layout.masks;
  // A block loads a spectrum and a segment for each part, and a segment for each tile after its first.
  const std::int64_t loads = pass.mask_blocks * (2 * layout.parts - layout.masks) + inverses;
  // It multiplies for all the tiles that its registers hold, used or not, and for the others in pairs.
  const auto multiplied = [&](int tiles) {
    return std::max<std::int64_t>(round_up(tiles, 2), held_tiles(layout.value_bytes));
  };
  const int full_blocks = pass.mask_blocks - 1;
  const std::int64_t part_products =
      full_blocks * multiplied(pass.block_tiles) + multiplied(pass.tiles - full_blocks * pass.block_tiles);
  const std::int64_t points = count * layout.size;
  return {count * (pass.segments + inverses), points * (pass.segments + inverses),
          points * part_products * layout.parts, points * loads};
}

std::vector<int> usable_sizes(const FftProblem& problem) {
  std::vector<int> sizes;
  for (const int size : {small_fft_size, large_fft_size}) {
    // Of real devices, only sm_75 in f64 falls short.
    const bool fits = fft_shared_bytes(size, problem.value_bytes) <= problem.max_shared_bytes;
    if (fits && (problem.tuning.size == 0 || problem.tuning.size == size)) sizes.push_back(size);
  }
  if (sizes.empty()) {
    throw Unavailable("gpu-fft has no transform of " +
                      std::to_string(std::max<std::int64_t>(problem.tuning.size, small_fft_size)) +
                      " points that fits this device's " + std::to_string(problem.max_shared_bytes) +
                      " bytes of shared memory");
  }
  return sizes;
}

/// The longest masks are split, and the rest are cut into runs, each of which is a group.
class Planner {
 public:
  explicit Planner(const FftProblem& problem)
      : problem_(problem),
        tuning_(problem.tuning),
        sizes_(usable_sizes(problem)),
        order_(problem.lengths.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater{},
                             [&](std::int64_t mask) { return problem.lengths[mask]; });
    const std::int64_t tiles = divide_up(problem.samples, tile_samples(sizes_.back(), problem.components));
    group_limit_ =
        tuning_.group_masks > 0
            ? tuning_.group_masks
            : std::clamp(tiles * std::ssize(order_) / (problem.multiprocessors * blocks_per_multiprocessor),
                         least_group_limit, greatest_group_limit);
  }

  FftPlan plan() {
    choose_groups();
    FftPlan plan{.components = problem_.components, .split = choose_split()};
    plan.split_masks.assign(order_.begin(), order_.begin() + plan.split.masks);
    for (std::int64_t first = plan.split.masks; first < std::ssize(order_); first += best_[first].masks) {
      const auto masks = order_.begin() + first;
      plan.groups.push_back({{masks, masks + best_[first].masks}, best_[first].size, best_[first].hop});
    }
    return plan;
  }

 private:
  /// The first group of the best plan for the masks from one on, and that plan's cost.
  struct Choice {
    double cost = std::numeric_limits<double>::infinity();
    std::int64_t masks = 0;
    int size = 0;
    int hop = 0;
  };

  std::int64_t length(std::int64_t rank) const { return problem_.lengths[order_[rank]]; }

  double transform_cost(const FftWork& work, int size) const {
    return cost_of(work.points, std::countr_zero(static_cast<unsigned>(size)) + tuning_.overhead_stages);
  }

  void choose_groups() {
    const std::int64_t count = std::ssize(order_);
    best_.resize(order_.size() + 1);
    best_.back().cost = 0;
    for (std::int64_t first = count - 1; first >= 0; --first) {
      if (tuning_.split_taps > 0 && length(first) > tuning_.split_taps) break;
      for (const int size : sizes_) {
        if (length(first) > size) continue;
        const auto hop = static_cast<int>(hop_of(size, length(first)));
        for (std::int64_t masks = 1; masks <= std::min(group_limit_, count - first); ++masks) {
          const FftWork work = group_work(masks, size, hop, problem_.components, problem_.samples);
          const double cost = transform_cost(work, size) + best_[first + masks].cost;
          if (cost < best_[first].cost) best_[first] = {cost, masks, size, hop};
        }
      }
    }
  }

  SplitLayout choose_split() const {
    SplitLayout chosen;
    double least_cost = best_.front().cost;
    for (const int size : sizes_) {
      for (SplitLayout layout = empty_layout(size); layout.masks < std::ssize(order_);) {
        if (tuning_.split_taps > 0 && best_[layout.masks].masks > 0) break;
        layout.parts += MaskParts(length(layout.masks++), layout.hop()).count();
        const double cost = split_cost(layout) + best_[layout.masks].cost;
        if (cost < least_cost) {
          least_cost = cost;
          chosen = layout;
        }
      }
    }
    return chosen;
  }

  /// An inverse transform's cost includes one load and one product.
  double split_cost(const SplitLayout& layout) const {
    const FftWork work = layout.work(problem_.samples);
    const std::int64_t included = divide_up(problem_.samples, tile_samples(layout.hop(), layout.components)) *
                                  layout.masks * layout.size;
    return transform_cost(work, layout.size) + cost_of(work.loads - included, tuning_.load_stages) +
           cost_of(work.products - included, product_stages);
  }

  SplitLayout empty_layout(int size) const {
    SplitLayout layout{.size = size, .components = problem_.components, .value_bytes = problem_.value_bytes};
    if (order_.empty()) return layout;
    layout.longest = MaskParts(length(0), layout.hop());

    const int value_bytes = problem_.value_bytes;
    int block_tiles = most_block_tiles(value_bytes);
    if (tuning_.block_tiles > 0) block_tiles = std::min(block_tiles, static_cast<int>(tuning_.block_tiles));
    while (split_shared_bytes(size, value_bytes, block_tiles) > problem_.max_shared_bytes) --block_tiles;
    layout.most_block_tiles = block_tiles;
    // A multiprocessor has the registers for one block of the large transform.
    layout.wanted_blocks = tuning_.block_tiles > 0 ? 1 : problem_.multiprocessors * (large_fft_size / size);

    // Each pass transforms these segments again, so it should have at least as many of its own.
    const std::int64_t shared_segments = layout.longest.count() - 1;
    const std::int64_t room =
        (tuning_.segments_mib << 20) / (std::int64_t{2} * size * value_bytes) - shared_segments;
    const std::int64_t tiles = divide_up(problem_.samples, tile_samples(layout.hop(), problem_.components));
    layout.pass_tiles =
        static_cast<int>(even_share(tiles, std::max({room, shared_segments, std::int64_t{block_tiles}})));
    return layout;
  }

  const FftProblem& problem_;
  const FftTuning& tuning_;
  std::vector<int> sizes_;
  std::vector<std::int64_t> order_;  ///< The longest mask first.
  std::int64_t group_limit_ = 0;
  std::vector<Choice> best_;
};

}  // namespace

FftWork& FftWork::operator+=(const FftWork& other) {
  transforms += other.transforms;
  points += other.points;
  products += other.products;
  loads += other.loads;
  return *this;
}

MaskParts::MaskParts(std::int64_t length, int hop)
    : before(static_cast<int>(divide_up((length - 1) / 2, hop))),
      after(std::max(static_cast<int>(divide_up(length / 2, hop)), 1)) {}

SplitPass SplitLayout::pass(std::int64_t samples) const {
  const std::int64_t tiles = divide_up(samples, tile_samples(hop(), components));
  const std::int64_t block_tiles =
      even_share(tiles, std::min<std::int64_t>(divide_up(tiles * masks, wanted_blocks), most_block_tiles));
  return {.tiles = static_cast<int>(tiles),
          .segments = static_cast<int>(tiles) + longest.count() - 1,
          .block_tiles = static_cast<int>(block_tiles),
          .mask_blocks = static_cast<int>(divide_up(tiles, block_tiles))};
}

FftWork SplitLayout::work(std::int64_t samples) const {
  if (masks == 0) return {};
  FftWork sum = pass_work(*this, pass(pass_samples()), samples / pass_samples());
  if (const std::int64_t rest = samples % pass_samples(); rest > 0) sum += pass_work(*this, pass(rest), 1);
  return sum;
}

FftWork FftPlan::work(std::int64_t samples) const {
  FftWork sum = split.work(samples);
  for (const PlannedGroup& group : groups) {
    sum += group_work(std::ssize(group.masks), group.size, group.hop, components, samples);
  }
  return sum;
}

FftPlan plan_ffts(const FftProblem& problem) { return Planner(problem).plan(); }

}  // namespace wavebench::gpu
