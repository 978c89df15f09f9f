#include "peers/block_convolution.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>

#include "gpu/fft_planner.h"
#include "gpu/filters.h"

namespace wavebench::gpu {
namespace {

constexpr const char* size_setting = "block-fft-size";
constexpr const char* group_setting = "group-masks";

// As in gpu-fft's planner: the product, the exchanges and the stores cost about this many radix-2 stages.
constexpr int stages_beside_transform = 8;

/// The masks that share an FFT size, which go in one launch.
template <Real T>
class BlockSizeClass {
 public:
  BlockSizeClass(const DeviceBank<T>& bank, const BlockKernels& kernels, MaskList masks,
                 std::int64_t group_masks)
      : kernels_(kernels), components_(bank.components()) {
    std::ranges::stable_sort(masks, std::greater{}, [&](std::int64_t mask) { return bank.length(mask); });
    const std::int64_t count = std::ssize(masks);
    const std::int64_t share = even_share(count, group_masks);
    std::vector<BlockGroup> groups;
    std::vector<CircularMask> circular;
    for (std::int64_t rank = 0; rank < count; ++rank) {
      const auto taps = static_cast<int>(bank.length(masks[rank]));
      if (rank % share == 0) {
        groups.push_back({rank, static_cast<int>(std::min(share, count - rank)),
                          static_cast<int>(hop_of(kernels.size, taps)), taps / 2});
      }
      circular.push_back({bank.first_tap(masks[rank]), taps, -groups.back().reach - (taps - 1) / 2});
    }
    least_hop_ = groups.front().hop;

    const auto& runtime = bank.runtime();
    groups_ = upload(runtime, groups);
    rows_ = upload(runtime, masks);
    spectra_ = {runtime, count * kernels.size};
    const DeviceBuffer<CircularMask> placed = upload(runtime, circular);
    const auto stream = runtime->make_stream();
    stream->launch(
        kernels.make_spectra, shape(count),
        BlockSpectraArguments<T>{bank.values().span(), placed.span(), spectra_.span(), components_});
    stream->synchronize();
  }

  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) const {
    const std::int64_t tiles = divide_up(output.count, tile_samples(least_hop_, components_));
    stream.launch(kernels_.convolve, shape(tiles * groups_.size()),
                  BlockConvolveArguments<T>{spectra_.span(), groups_.span(), rows_.span(), signal, output,
                                            components_, static_cast<unsigned>(tiles)});
  }

 private:
  LaunchShape shape(std::int64_t blocks) const {
    return {blocks, kernels_.convolve.max_threads, kernels_.shared_bytes};
  }

  BlockKernels kernels_;
  int components_;
  int least_hop_ = 0;
  DeviceBuffer<BlockGroup> groups_;
  DeviceBuffer<std::int64_t> rows_;
  DeviceBuffer<Complex<T>> spectra_;
};

template <Real T>
class BlockFilter : public DeviceFilter<T> {
 public:
  BlockFilter(const DevicePlan<T>& plan, const MaskList& masks, std::vector<BlockKernels> kernels)
      : DeviceFilter<T>(plan.bank) {
    const DeviceProperties& device = plan.bank.runtime()->properties();
    std::erase_if(kernels, [&](const BlockKernels& each) {
      return each.precision != precision_of<T> || each.shared_bytes > device.max_shared_bytes;
    });
    std::map<const BlockKernels*, MaskList, std::greater<>> by_size;
    for (const std::int64_t mask : masks) {
      by_size[&choose(kernels, plan.bank.length(mask), plan)].push_back(mask);
    }
    for (const auto& [chosen, members] : by_size) {
      std::int64_t group_masks = plan.settings.at(group_setting);
      if (group_masks == 0) {
        // About eight waves of blocks, within the same bounds as gpu-fft's groups.
        const std::int64_t tiles = divide_up(plan.samples, tile_samples(chosen->size, this->components()));
        const std::int64_t blocks =
            std::int64_t{device.multiprocessors} * std::max(4096 / chosen->convolve.max_threads, 8);
        group_masks = std::clamp<std::int64_t>(tiles * std::ssize(members) / blocks, 4, 32);
      }
      classes_.emplace_back(plan.bank, *chosen, members, group_masks);
    }
  }

 private:
  const BlockKernels& choose(const std::vector<BlockKernels>& kernels, std::int64_t taps,
                             const DevicePlan<T>& plan) const {
    const BlockKernels* best = nullptr;
    std::int64_t least_cost = 0;
    int most_taps = 0;
    for (const BlockKernels& each : kernels) {
      const int fitting = each.size / 4 * 3 + 1;
      most_taps = std::max(most_taps, fitting);
      if (taps > fitting) continue;
      if (each.size == plan.settings.at(size_setting)) return each;
      const std::int64_t tiles =
          divide_up(plan.samples, tile_samples(hop_of(each.size, taps), this->components()));
      const std::int64_t cost =
          tiles * each.size * (std::countr_zero(static_cast<unsigned>(each.size)) + stages_beside_transform);
      if (best != nullptr && cost >= least_cost) continue;
      best = &each;
      least_cost = cost;
    }
    if (best != nullptr) return *best;
    throw Unavailable("a mask of " + std::to_string(taps) + " taps is too long: in " +
                      std::string(to_string(precision_of<T>)) + " on this device, one block's FFT takes " +
                      std::to_string(most_taps));
  }

  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) override {
    for (const BlockSizeClass<T>& size_class : classes_) size_class.launch(signal, output, stream);
  }

  std::vector<BlockSizeClass<T>> classes_;
};

}  // namespace

DeviceEngineInfo block_convolution_engine(const std::string& name, const std::string& description,
                                          const std::vector<BlockKernels>& kernels) {
  const auto plan_masks = [kernels]<Real T>(const DevicePlan<T>& plan, const MaskList& masks) {
    return std::make_unique<BlockFilter<T>>(plan, masks, kernels);
  };
  const auto [smallest, largest] = std::ranges::minmax(kernels, {}, &BlockKernels::size);
  SettingInfo size{.name = size_setting,
                   .description = "the points of the FFT for every mask that fits it; 0 chooses by cost",
                   .choices = {0}};
  for (int points = smallest.size; points <= largest.size; points *= 2) size.choices.push_back(points);
  const SettingInfo group{.name = group_setting,
                          .description = "the most masks in a group; 0 chooses by the device's size",
                          .most = 256,
                          .sweep = {4, 8, 16, 32, 64}};
  return transforming_engine(name, description, {plan_masks, plan_masks}, {size, group});
}

}  // namespace wavebench::gpu
