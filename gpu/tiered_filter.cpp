#include <algorithm>
#include <functional>

#include "gpu/filters.h"
#include "gpu/kernels/tiered.h"
#include "gpu/tap_layout.h"

namespace wavebench::gpu {
namespace {

// About 6 blocks fit on a multiprocessor of sm_80 or sm_90, and 2 or 3 on others. With a dozen such waves,
// the last and partly empty one costs little.
constexpr std::int64_t tiered_blocks_per_multiprocessor = 72;
// Counted as taps: what a mask costs in barriers and stores, and the least work that is worth staging a tile.
constexpr std::int64_t mask_overhead_taps = 32;
constexpr std::int64_t least_group_taps = 256;

template <Real T>
class TieredFilter : public DeviceFilter<T> {
  using Shape = TieredShape<T>;
  static constexpr int width = Vector<T>::size;

 public:
  TieredFilter(const DeviceBank<T>& bank, const MaskList& masks, std::int64_t samples)
      : DeviceFilter<T>(bank) {
    TapLayout layout;
    std::vector<Centre> centres;
    std::vector<LargeMask> large_masks;
    for (const std::int64_t mask : masks) {
      if (bank.length(mask) % tier_taps != 0) centres.push_back(add_centre(layout, bank, mask));
      if (bank.length(mask) >= tier_taps) large_masks.push_back(add_sidelobes(layout, bank, mask));
    }
    // Blocks start in order, so the longest go first and the shortest fill the gaps at the end.
    std::ranges::stable_sort(centres, std::greater{}, &Centre::size);
    std::ranges::stable_sort(large_masks, std::greater{}, &LargeMask::length);
    taps_ = layout.arrange(bank);
    centres_ = upload(bank.runtime(), centres);
    groups_ = upload(bank.runtime(), group(centres, samples));
    large_masks_ = upload(bank.runtime(), large_masks);
  }

 private:
  /// Appends `count` taps of the reversed mask, from its tap `first` on.
  static void add_reversed(TapLayout& layout, const DeviceBank<T>& bank, std::int64_t mask, int component,
                           std::int64_t first, std::int64_t count, int lead) {
    const std::int64_t tap = bank.first_tap(mask) + bank.length(mask) - 1 - first;
    layout.append(tap * bank.components() + component, -bank.components(), count, lead,
                  round_up(lead + count, width));
  }

  static Centre add_centre(TapLayout& layout, const DeviceBank<T>& bank, std::int64_t mask) {
    const int taps = static_cast<int>(bank.length(mask) % tier_taps);
    const int reach = static_cast<int>(divide_up(taps / 2, width));
    const int lead = reach * width - taps / 2;
    const Centre centre{mask, layout.size() / width, static_cast<int>(divide_up(lead + taps, width)), reach};
    for (int component = 0; component < bank.components(); ++component) {
      add_reversed(layout, bank, mask, component, (bank.length(mask) - taps) / 2, taps, lead);
    }
    return centre;
  }

  static LargeMask add_sidelobes(TapLayout& layout, const DeviceBank<T>& bank, std::int64_t mask) {
    const LargeMask large{mask, layout.size() / width, bank.length(mask)};
    const std::int64_t side_taps = large.length / tier_taps * sidelobe_taps;
    for (int component = 0; component < bank.components(); ++component) {
      add_reversed(layout, bank, mask, component, 0, side_taps, 0);
      add_reversed(layout, bank, mask, component, large.length - side_taps, side_taps, 0);
    }
    return large;
  }

  /// Groups of about equal work, as large as they can be while their blocks still fill the device.
  std::vector<CentreGroup> group(const std::vector<Centre>& centres, std::int64_t samples) const {
    const auto work_of = [](const Centre& centre) {
      return std::int64_t{centre.size} * width + mask_overhead_taps;
    };
    std::int64_t total = 0;
    for (const Centre& centre : centres) total += work_of(centre);
    const std::int64_t blocks =
        this->runtime()->properties().multiprocessors * tiered_blocks_per_multiprocessor;
    const std::int64_t wanted_groups = divide_up(blocks, divide_up(samples, Shape::tile_samples));
    const std::int64_t share = std::max(total / wanted_groups, least_group_taps);

    std::vector<CentreGroup> groups;
    std::int64_t work = share;
    for (std::size_t i = 0; i < centres.size(); ++i) {
      if (work >= share) {
        groups.push_back({static_cast<std::int64_t>(i), 0, 0, 0});
        work = 0;
      }
      CentreGroup& last = groups.back();
      const int after = std::max(last.halo - last.reach, centres[i].size - centres[i].reach);
      last.reach = std::max(last.reach, centres[i].reach);
      last.halo = last.reach + after;
      ++last.count;
      work += work_of(centres[i]);
    }
    return groups;
  }

  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) override {
    const int components = this->components();
    const std::int64_t tiles = divide_up(output.count, Shape::tile_samples);
    const int shared_bytes = Shape::shared_bytes(components);
    const DeviceSpan<const Vector<T>> taps{reinterpret_cast<Vector<T>*>(taps_.data()), taps_.size() / width};
    if (groups_.size() > 0) {
      stream.launch({tiles * groups_.size(), Shape::threads, shared_bytes},
                    CentreArguments<T>{taps, centres_.span(), groups_.span(), signal, output, components,
                                       static_cast<unsigned>(tiles)});
    }
    if (large_masks_.size() > 0) {
      stream.launch({tiles * large_masks_.size(), Shape::threads, shared_bytes},
                    SidelobeArguments<T>{taps, large_masks_.span(), signal, output, components,
                                         static_cast<unsigned>(tiles)});
    }
  }

  DeviceBuffer<T> taps_;
  DeviceBuffer<Centre> centres_;
  DeviceBuffer<CentreGroup> groups_;
  DeviceBuffer<LargeMask> large_masks_;
};

}  // namespace

template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_tiered(const DeviceBank<T>& bank, const MaskList& masks,
                                             std::int64_t samples) {
  return std::make_unique<TieredFilter<T>>(bank, masks, samples);
}

template std::unique_ptr<DeviceFilter<float>> plan_tiered(const DeviceBank<float>&, const MaskList&,
                                                          std::int64_t);
template std::unique_ptr<DeviceFilter<double>> plan_tiered(const DeviceBank<double>&, const MaskList&,
                                                           std::int64_t);

}  // namespace wavebench::gpu
