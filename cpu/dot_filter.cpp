// With a hop, masks that are short beside it: each column is one sum, with its taps across the lanes.
#include <iterator>
#include <vector>

#include "cpu/group_filter.h"

namespace wavebench::cpu {
namespace {

template <Real T>
class DotFilter final : public GroupFilter<T> {
 public:
  DotFilter(const BatchPlan& batch, const MaskGroup& group, const Kernels<T>& kernels)
      : kernels_(kernels),
        components_(batch.plan.bank.components()),
        hop_(group.fold),
        kind_(batch.reduction.output) {
    for (const MaskSupport& mask : group.masks) {
      const std::int64_t padded = round_up(mask.count, kernels.lanes);
      masks_.push_back({mask, padded, std::ssize(taps_)});
      const double* values = batch.plan.bank.mask(mask.mask).data();
      for (int c = 0; c < components_; ++c) {
        for (std::int64_t k = mask.first + mask.count - 1; k >= mask.first; --k) {
          taps_.push_back(static_cast<T>(values[k * components_ + c]));
        }
        taps_.resize(taps_.size() + (padded - mask.count));
      }
      longest_ = std::max(longest_, padded);
    }
    // A step's samples stay in L2 while every mask passes over them.
    constexpr std::int64_t step_samples = std::int64_t{1} << 14;
    step_ = std::clamp<std::int64_t>(step_samples / hop_, 1, most_columns);
  }

  std::int64_t step() const override { return step_; }
  std::int64_t max_tile_steps() const override { return 4; }
  std::int64_t scratch_size() const override { return 2 * most_columns + longest_; }
  double step_flops() const override { return 2 * static_cast<double>(step_ * std::ssize(taps_)); }

  void prepare(const Tile<T>& /*tile*/) const override {}  // The masks share only the signal.

  void apply(const Tile<T>& tile, std::int64_t first, std::int64_t end) const override {
    for (std::int64_t member = first; member < end; ++member) {
      const Mask& mask = masks_[static_cast<std::size_t>(member)];
      tile.for_each_step(step_, [&](const Step<T>& at, std::int64_t /*index*/) {
        T* sums = tile.scratch;
        add_up(mask, at, sums, sums + 2 * most_columns);
        if (kind_ != OutputKind::coefficients)
          reduce_samples({.output = kind_}, components_, sums, at.count, sums);
        tile.copy_out(kernels_, sums, at.count, tile.row(at, mask.support));
      });
    }
  }

 private:
  static constexpr std::int64_t most_columns = 512;

  struct Mask {
    MaskSupport support;
    std::int64_t padded;  ///< Its taps, with zeros up to whole vectors.
    std::int64_t start;   ///< In taps_.
  };

  /// Columns whose samples all lie in the signal go together, and each of the others alone.
  void add_up(const Mask& mask, const Step<T>& at, T* sums, T* spare) const {
    for (std::int64_t done = 0; done < at.count;) {
      const std::int64_t first = (at.first + done) * hop_ + mask.support.lead - (mask.support.count - 1);
      const std::int64_t room = std::ssize(at.signal) - first - mask.padded;
      const std::int64_t count = first >= 0 && room >= 0 ? std::min(room / hop_ + 1, at.count - done) : 1;
      kernels_.dots(padded_samples(at.signal, first, mask.padded, spare), hop_, count, &taps_[mask.start],
                    mask.padded, components_, sums + done * components_);
      done += count;
    }
  }

  const Kernels<T>& kernels_;
  int components_;
  std::int64_t hop_;
  OutputKind kind_;
  std::vector<Mask> masks_;
  std::vector<T> taps_;  // Each mask's, reversed, with the imaginary parts after the real ones.
  std::int64_t longest_ = 0;
  std::int64_t step_ = 0;
};

}  // namespace

template <Real T>
std::unique_ptr<GroupFilter<T>> make_dot_filter(const BatchPlan& batch, const MaskGroup& group,
                                                const Kernels<T>& kernels) {
  return std::make_unique<DotFilter<T>>(batch, group, kernels);
}

template std::unique_ptr<GroupFilter<float>> make_dot_filter(const BatchPlan&, const MaskGroup&,
                                                             const Kernels<float>&);
template std::unique_ptr<GroupFilter<double>> make_dot_filter(const BatchPlan&, const MaskGroup&,
                                                              const Kernels<double>&);

}  // namespace wavebench::cpu
