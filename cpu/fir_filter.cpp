// Short masks, by direct convolution.
#include <iterator>
#include <vector>

#include "cpu/group_filter.h"

namespace wavebench::cpu {
namespace {

template <Real T>
class FirFilter final : public GroupFilter<T> {
 public:
  FirFilter(const BatchPlan& batch, const MaskGroup& group, const Kernels<T>& kernels)
      : kernels_(kernels),
        masks_(group.masks),
        components_(batch.plan.bank.components()),
        kind_(batch.reduction.output) {
    for (const MaskSupport& mask : masks_) {
      starts_.push_back(taps_.size());
      const double* values = batch.plan.bank.mask(mask.mask).data();
      for (std::int64_t k = mask.first + mask.count - 1; k >= mask.first; --k) {
        for (int c = 0; c < components_; ++c) taps_.push_back(static_cast<T>(values[k * components_ + c]));
      }
      longest_ = std::max(longest_, mask.count);
    }
  }

  std::int64_t step() const override { return step_samples; }
  std::int64_t max_tile_steps() const override { return tile_steps; }
  std::int64_t scratch_size() const override { return step_samples * (components_ + 1) + longest_; }
  double step_flops() const override { return 2 * static_cast<double>(step_samples * std::ssize(taps_)); }

  void prepare(const Tile<T>& /*tile*/) const override {}  // The masks share only the signal.

  void apply(const Tile<T>& tile, std::int64_t first, std::int64_t end) const override {
    for (std::int64_t member = first; member < end; ++member) write_row(tile, member);
  }

 private:
  void write_row(const Tile<T>& tile, std::int64_t member) const {
    const MaskSupport& mask = masks_[static_cast<std::size_t>(member)];
    const T* taps = taps_.data() + starts_[static_cast<std::size_t>(member)];
    T* sums = tile.scratch;
    tile.for_each_step(step_samples, [&](const Step<T>& at, std::int64_t /*index*/) {
      const T* input = padded_samples(at.signal, at.first + mask.lead - (mask.count - 1),
                                      step_samples + mask.count - 1, sums + step_samples * components_);
      kernels_.fir(input, taps, mask.count, components_ == 2, at.count, kind_, sums);
      tile.copy_out(kernels_, sums, at.count, tile.row(at, mask));
    });
  }

  // A step is short enough that its stores drain while the next is computed. A tile's samples stay in L2.
  static constexpr std::int64_t step_samples = 4 * fir_granule;
  static constexpr std::int64_t tile_steps = 32;

  const Kernels<T>& kernels_;
  std::vector<MaskSupport> masks_;
  int components_;
  OutputKind kind_;
  std::vector<T> taps_;  // Each mask's, reversed.
  std::vector<std::size_t> starts_;
  std::int64_t longest_ = 0;
};

}  // namespace

template <Real T>
std::unique_ptr<GroupFilter<T>> make_fir_filter(const BatchPlan& batch, const MaskGroup& group,
                                                const Kernels<T>& kernels) {
  return std::make_unique<FirFilter<T>>(batch, group, kernels);
}

template std::unique_ptr<GroupFilter<float>> make_fir_filter(const BatchPlan&, const MaskGroup&,
                                                             const Kernels<float>&);
template std::unique_ptr<GroupFilter<double>> make_fir_filter(const BatchPlan&, const MaskGroup&,
                                                              const Kernels<double>&);

}  // namespace wavebench::cpu
