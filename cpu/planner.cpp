#include "cpu/planner.h"

#include <bit>
#include <cmath>
#include <limits>
#include <map>

#include "core/rounding.h"
#include "cpu/fft_tables.h"
#include "cpu/interpolation.h"

namespace wavebench::cpu {
namespace {

// Costs are in vector operations of a kernel that runs from the L1 cache. Only their ratios matter.
constexpr double fir_work_per_tap = 3;  // One unaligned load a tap, at one a cycle, against three operations.
constexpr double fir_work_per_row = 12;  // Staging and storing an output vector.
constexpr double fft_work_per_level = 3;
constexpr double fft_fixed_work = 18;  // The product, the transposition and the stores.
// A forward transform also gathers its input, so it costs more than an inverse one.
constexpr double forward_in_inverses = 1.3;
// With a fold: one more slab's product, and cutting a point out of the signal's spectrum, which is scalar.
constexpr double slab_work = 6;
constexpr double cut_work_per_point = 6;
// With a hop: a vector of taps in a sum, and adding up the sum's lanes.
constexpr double dot_work_per_vector = 4;
constexpr double dot_work_per_sum = 16;
constexpr double interpolation_work = 12;

// The accuracy rule allows a short mask little error, and a transform's does not shrink with the mask. On the
// worst signal found, random signs through one dominant tap, it used three quarters of what 8 taps are
// allowed.
constexpr std::int64_t fewest_block_taps = 16;

/// How much longer an operation takes once a block, with its two spectra and twiddles, outgrows L1 (from
/// 8 KiB) and then L2 (from 64 KiB). Fitted to timings of each block size; the optimum is flat.
double cache_penalty(std::int64_t block_bytes) {
  const double doublings = std::log2(static_cast<double>(block_bytes) / 8192);
  return 1 + 0.07 * std::max(0.0, doublings) + 0.11 * std::max(0.0, doublings - 3);
}

/// Work is for one column.
struct BlockChoice {
  std::int64_t block = 0;
  double work = std::numeric_limits<double>::infinity();  // Of each row.
  double shared_work = 0;                                 // On the signal.
};

class CostModel {
 public:
  /// Without a hop, smooth masks are interpolated.
  CostModel(const BatchPlan& batch, int lanes, std::int64_t forced_block, bool is_smooth)
      : hop_(std::min(batch.reduction.hop, std::max<std::int64_t>(batch.plan.samples, 2))),
        interpolates_(is_smooth && hop_ == 1),
        fold_(interpolates_ ? interpolation_rate : hop_),
        ranges_(fold_ & -fold_),
        slabs_(is_smooth ? fold_ / ranges_ * divide_up(2 * ranges_, interpolation_rate) : fold_),
        columns_(batch.columns()),
        components_(batch.plan.bank.components()),
        value_bytes_(batch.plan.precision == Precision::f32 ? 4 : 8),
        lanes_(lanes),
        forced_block_(forced_block) {}

  std::int64_t hop() const { return hop_; }
  std::int64_t fold() const { return fold_; }

  double fir_work(const MaskSupport& mask) const {
    const auto taps = static_cast<double>(mask.count);
    if (hop_ > 1) return components_ * (dot_work_per_vector * taps / lanes_ + dot_work_per_sum);
    return (fir_work_per_tap * taps + fir_work_per_row * components_) / lanes_;
  }

  /// Whole cache lines, so that the blocks of an aligned row are aligned. Rounding up to five significant
  /// bits costs little, and bounds the number of overlaps that the grouping has to compare.
  std::int64_t overlap_for(const MaskSupport& mask) const {
    constexpr std::uint64_t line = 16;
    const auto needed = std::max(line, static_cast<std::uint64_t>(divide_up(2 * mask.reach(), fold_)));
    const std::uint64_t unit = std::max(line, std::bit_floor(needed) / 16);
    return static_cast<std::int64_t>((needed + unit - 1) / unit * unit);
  }

  BlockChoice best_block(std::int64_t overlap) const {
    const auto fitting = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(2 * overlap)));
    const std::int64_t smallest = std::max(fitting, smallest_block(lanes_));
    if (forced_block_ != 0)
      return forced_block_ < 0 ? BlockChoice{} : choice(std::max(smallest, forced_block_), overlap);
    BlockChoice best;
    for (std::int64_t block = smallest; block <= 32 * smallest; block *= 2) {
      const BlockChoice candidate = choice(block, overlap);
      if (ranking_work(candidate) < ranking_work(best)) best = candidate;
    }
    return best;
  }

 private:
  /// A block is chosen before its group is known. Groups of about this many masks are usual.
  static double ranking_work(const BlockChoice& choice) { return choice.work + choice.shared_work / 16; }

  double penalty(std::int64_t points) const { return cache_penalty(2 * points * value_bytes_); }

  double transform_work(std::int64_t points) const {
    return (fft_fixed_work + fft_work_per_level * std::log2(static_cast<double>(points))) * penalty(points);
  }

  BlockChoice choice(std::int64_t block, std::int64_t overlap) const {
    const std::int64_t kept = block - overlap;
    // One complex transform gives two blocks of a real row, or one of a complex row.
    const std::int64_t step =
        (interpolates_ ? (kept - interpolation_taps) * fold_ : kept) * (2 / components_);
    const double vectors =
        static_cast<double>(divide_up(columns_, step) * block) / static_cast<double>(columns_) / lanes_;
    const auto slabs = static_cast<double>(slabs_);
    const double row = transform_work(block) + (slabs - 1) * slab_work * penalty(block * slabs_);
    const double shared = forward_in_inverses * static_cast<double>(fold_) * transform_work(block * ranges_) +
                          (fold_ > 1 ? cut_work_per_point * slabs * lanes_ : 0);
    return {block, row * vectors + (interpolates_ ? interpolation_work * components_ / lanes_ : 0),
            shared * vectors};
  }

  std::int64_t hop_;  ///< A longer one than the signal keeps the same single column.
  bool interpolates_;
  std::int64_t fold_;
  std::int64_t ranges_;
  std::int64_t slabs_;  ///< That a mask is expected to have.
  std::int64_t columns_;
  int components_;
  std::int64_t value_bytes_;
  int lanes_;
  std::int64_t forced_block_;
};

/// The masks that need one overlap, and the cheapest way found to serve them and all shorter ones.
struct Bucket {
  std::vector<MaskSupport> masks;
  std::int64_t overlap = 0;
  BlockChoice choice;
  double fir_work = 0;

  double least_work = 0;
  std::size_t joined =
      0;  // How many buckets, ending with this one, form a group. 0: this one goes to the FIR.
};

/// A group's longest mask sets its overlap, and each group pays for a forward transform: dynamic programming
/// finds the best places to cut the sorted buckets.
void choose_cuts(std::vector<Bucket>& buckets, bool allow_fir) {
  const auto work_before = [&](std::size_t i) { return i == 0 ? 0 : buckets[i - 1].least_work; };
  for (std::size_t last = 0; last < buckets.size(); ++last) {
    Bucket& bucket = buckets[last];
    bucket.least_work =
        allow_fir ? work_before(last) + bucket.fir_work : std::numeric_limits<double>::infinity();
    double rows = 0;
    for (std::size_t first = last + 1; first-- > 0;) {
      rows += static_cast<double>(buckets[first].masks.size());
      const double work = work_before(first) + bucket.choice.shared_work + rows * bucket.choice.work;
      if (work >= bucket.least_work) continue;
      bucket.least_work = work;
      bucket.joined = last - first + 1;
    }
  }
}

/// Appends the groups for those masks, but for those that join `fir`.
void add_groups(const MaskBank& bank, const std::vector<MaskSupport>& masks, const CostModel& model,
                bool allow_fir, std::vector<MaskGroup>& groups, MaskGroup& fir) {
  const auto send_to_fir = [&](const MaskSupport& mask) {
    fir.masks.push_back(mask);
    fir.work += model.fir_work(mask);
  };

  std::map<std::int64_t, Bucket> by_overlap;
  for (const MaskSupport& mask : masks) {
    const std::int64_t overlap = model.overlap_for(mask);
    Bucket& bucket = by_overlap[overlap];
    if (bucket.overlap == 0) bucket = {.masks = {}, .overlap = overlap, .choice = model.best_block(overlap)};
    const bool too_short = bank.length(mask.mask) < fewest_block_taps;
    if (allow_fir && (too_short || model.fir_work(mask) <= bucket.choice.work)) {
      send_to_fir(mask);
    } else {
      bucket.masks.push_back(mask);
      bucket.fir_work += model.fir_work(mask);
    }
  }
  std::vector<Bucket> buckets;
  for (auto& [overlap, bucket] : by_overlap) {
    if (!bucket.masks.empty()) buckets.push_back(std::move(bucket));
  }
  choose_cuts(buckets, allow_fir);

  for (std::size_t end = buckets.size(); end > 0; end -= std::max<std::size_t>(1, buckets[end - 1].joined)) {
    const Bucket& longest = buckets[end - 1];
    if (longest.joined == 0) {
      for (const MaskSupport& mask : longest.masks) send_to_fir(mask);
      continue;
    }
    MaskGroup group{
        .masks = {}, .fold = model.fold(), .block = longest.choice.block, .overlap = longest.overlap};
    for (std::size_t i = end - longest.joined; i < end; ++i) {
      group.masks.insert(group.masks.end(), buckets[i].masks.begin(), buckets[i].masks.end());
    }
    group.work = longest.choice.shared_work + static_cast<double>(group.masks.size()) * longest.choice.work;
    groups.push_back(std::move(group));
  }
}

}  // namespace

std::vector<MaskGroup> plan_groups(const BatchPlan& batch, int lanes, std::int64_t forced_block) {
  const Plan& plan = batch.plan;
  std::vector<MaskSupport> smooth;
  std::vector<MaskSupport> others;
  for (std::int64_t index = 0; index < plan.bank.size(); ++index) {
    MaskSupport mask = find_support(plan, index);
    if (batch.reduction.hop > 1) {
      // Nothing is interpolated, so this only tells the model that the band is narrow.
      (looks_smooth(plan, mask) ? smooth : others).push_back(mask);
      continue;
    }
    const std::optional<double> slack = slack_when_interpolated(plan, mask);
    mask.slack = slack.value_or(mask.slack);
    (slack ? smooth : others).push_back(mask);
  }
  const CostModel model(batch, lanes, forced_block, false);
  std::vector<MaskGroup> groups;
  MaskGroup fir{.masks = {}, .fold = model.hop()};
  add_groups(plan.bank, smooth, {batch, lanes, forced_block, true}, forced_block <= 0, groups, fir);
  add_groups(plan.bank, others, model, forced_block <= 0, groups, fir);
  if (!fir.masks.empty()) groups.push_back(std::move(fir));
  return groups;
}

}  // namespace wavebench::cpu
