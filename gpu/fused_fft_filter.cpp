#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "gpu/fft_planner.h"
#include "gpu/filters.h"
#include "gpu/kernels/fused_fft.h"

namespace wavebench::gpu {
namespace {

/// Appends one of the two tables that Twiddles describes.
template <Real T>
void add_twiddles(std::vector<Vector<T>>& tables, int columns) {
  constexpr int row_points = Vector<T>::size / 2;
  for (int first = 0; first < fft_radix; first += row_points) {
    for (int column = 0; column < columns; ++column) {
      Vector<T>& vector = tables.emplace_back();
      for (int i = 0; i < row_points; ++i) {
        const long double angle =
            -2 * std::numbers::pi_v<long double> * (first + i) * column / (fft_radix * columns);
        vector.values[2 * i] = static_cast<T>(std::cos(angle));
        vector.values[2 * i + 1] = static_cast<T>(std::sin(angle));
      }
    }
  }
}

template <Real T, int size>
const std::vector<Vector<T>>& twiddle_tables() {
  static const auto tables = [] {
    std::vector<Vector<T>> both;
    add_twiddles<T>(both, size / fft_radix);
    add_twiddles<T>(both, size / fft_radix / fft_radix);
    return both;
  }();
  return tables;
}

/// What both kinds of kernel read: the twiddles of one size, and a spectrum for each mask or part.
template <Real T, int size>
struct FftTables {
  static constexpr int threads = size / fft_radix;
  static constexpr int table_size = 2 * size / Vector<T>::size;

  static LaunchShape shape(std::int64_t blocks) {
    return {blocks, threads, fft_shared_bytes(size, sizeof(T))};
  }

  FftTables() = default;
  FftTables(const DeviceBank<T>& bank, const std::vector<CircularMask>& parts)
      : twiddles(upload(bank.runtime(), twiddle_tables<T, size>())),
        spectra(bank.runtime(), std::ssize(parts) * table_size) {
    const DeviceBuffer<CircularMask> placed = upload(bank.runtime(), parts);
    const auto stream = bank.runtime()->make_stream();
    stream->launch(shape(placed.size()),
                   SpectrumArguments<T, size>{twiddles.span(), bank.values().span(), placed.span(),
                                              spectra.span(), bank.components()});
    stream->synchronize();
  }

  DeviceBuffer<Vector<T>> twiddles;
  DeviceBuffer<Vector<T>> spectra;
};

/// The groups of one transform size, which go in one launch.
template <Real T, int size>
class GroupedMasks {
 public:
  GroupedMasks(const DeviceBank<T>& bank, const MaskList& masks, const FftPlan& plan)
      : components_(bank.components()) {
    std::vector<FftGroup> groups;
    std::vector<std::int64_t> rows;
    std::vector<CircularMask> circular;
    for (const PlannedGroup& planned : plan.groups) {
      if (planned.size != size) continue;
      const std::int64_t first_sample = -(bank.length(masks[planned.masks.front()]) / 2);
      groups.push_back({std::ssize(rows), first_sample, static_cast<int>(planned.masks.size()), planned.hop});
      least_hop_ = std::min(least_hop_, planned.hop);
      for (const std::int64_t member : planned.masks) {
        const std::int64_t row = rows.emplace_back(masks[member]);
        const auto taps = static_cast<int>(bank.length(row));
        circular.push_back({bank.first_tap(row), taps, static_cast<int>(first_sample) - (taps - 1) / 2});
      }
    }
    if (groups.empty()) return;
    tables_ = {bank, circular};
    groups_ = upload(bank.runtime(), groups);
    rows_ = upload(bank.runtime(), rows);
  }

  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) const {
    if (groups_.size() == 0) return;
    const std::int64_t tiles = divide_up(output.count, tile_samples(least_hop_, components_));
    stream.launch(
        Tables::shape(tiles * groups_.size()),
        FusedFftArguments<T, size>{tables_.twiddles.span(), tables_.spectra.span(), groups_.span(),
                                   rows_.span(), signal, output, components_, static_cast<unsigned>(tiles)});
  }

 private:
  using Tables = FftTables<T, size>;

  int components_;
  int least_hop_ = size;
  Tables tables_;
  DeviceBuffer<FftGroup> groups_;
  DeviceBuffer<std::int64_t> rows_;
};

/// The split masks, if they have this size.
template <Real T, int size>
class SplitMasks {
 public:
  SplitMasks(const DeviceBank<T>& bank, const MaskList& masks, const FftPlan& plan) : layout_(plan.split) {
    if (layout_.size != size) return;
    std::vector<SplitMask> split;
    std::vector<CircularMask> circular;
    for (const std::int64_t member : plan.split_masks) {
      const std::int64_t row = masks[member];
      const std::int64_t length = bank.length(row);
      const MaskParts parts(length, hop);
      split.push_back({row, std::ssize(circular), parts.before + layout_.longest.after - 1, parts.count()});
      for (int part = 0; part < parts.count(); ++part) {
        // The first part may start before the mask does.
        const std::int64_t start = (length - 1) / 2 + std::int64_t{part - parts.before} * hop;
        const std::int64_t first = std::max<std::int64_t>(start, 0);
        const std::int64_t end = part + 1 < parts.count() ? start + hop : length;
        circular.push_back({bank.first_tap(row) + first, static_cast<int>(end - first),
                            static_cast<int>(first - start) - hop});
      }
    }
    tables_ = {bank, circular};
    masks_ = upload(bank.runtime(), split);
    segments_ = {bank.runtime(),
                 std::int64_t{layout_.pass(layout_.pass_samples()).segments} * Tables::table_size};
  }

  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) const {
    if (masks_.size() == 0) return;
    for (std::int64_t done = 0; done < output.count; done += layout_.pass_samples()) {
      launch_pass(signal,
                  {output.values.from(done * layout_.components), output.stride, output.begin + done,
                   std::min(layout_.pass_samples(), output.count - done)},
                  stream);
    }
  }

 private:
  using Tables = FftTables<T, size>;
  static constexpr int hop = size / 2;

  /// Real masks filter the two halves of the pass at once, so that a tile's neighbour starts one segment
  /// later.
  void launch_pass(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) const {
    const SplitPass pass = layout_.pass(output.count);
    const std::int64_t gap = std::int64_t{pass.tiles - 1} * hop;
    const std::int64_t first_sample = output.begin - std::int64_t{layout_.longest.after} * hop;
    stream.launch(Tables::shape(pass.segments),
                  SegmentArguments<T, size>{tables_.twiddles.span(), signal, segments_.span(), first_sample,
                                            gap, layout_.components});
    stream.launch(
        {masks_.size() * pass.mask_blocks, Tables::threads,
         split_shared_bytes(size, sizeof(T), pass.block_tiles)},
        SplitFftArguments<T, size>{tables_.twiddles.span(), tables_.spectra.span(), segments_.span(),
                                   masks_.span(), output, gap, layout_.components, pass.tiles,
                                   pass.block_tiles, static_cast<unsigned>(pass.mask_blocks)});
  }

  SplitLayout layout_;
  Tables tables_;
  DeviceBuffer<SplitMask> masks_;
  DeviceBuffer<Vector<T>> segments_;
};

template <Real T>
class FusedFftFilter : public DeviceFilter<T> {
 public:
  FusedFftFilter(const DeviceBank<T>& bank, const MaskList& masks, const FftPlan& plan)
      : DeviceFilter<T>(bank),
        large_split_(bank, masks, plan),
        small_split_(bank, masks, plan),
        large_(bank, masks, plan),
        small_(bank, masks, plan),
        plan_(plan) {}

  Counters counters(std::int64_t samples) const override {
    const FftWork work = plan_.work(samples);
    return {{"fft_transforms", work.transforms},
            {"fft_points", work.points},
            {"fft_products", work.products},
            {"fft_loads", work.loads}};
  }

 private:
  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) override {
    large_split_.launch(signal, output, stream);
    small_split_.launch(signal, output, stream);
    large_.launch(signal, output, stream);
    small_.launch(signal, output, stream);
  }

  SplitMasks<T, large_fft_size> large_split_;
  SplitMasks<T, small_fft_size> small_split_;
  GroupedMasks<T, large_fft_size> large_;
  GroupedMasks<T, small_fft_size> small_;
  FftPlan plan_;
};

/// Each setting, and the member that takes it.
std::vector<std::pair<SettingInfo, std::int64_t FftTuning::*>> tuning_settings() {
  return {
      {{.name = "fft-size",
        .description = "the points of every FFT; 0 chooses by cost",
        .choices = {0, small_fft_size, large_fft_size}},
       &FftTuning::size},
      {{.name = "group-masks",
        .description = "the most masks in a group; 0 chooses by the device's size",
        .most = 256,
        .sweep = {4, 8, 16, 32, 64}},
       &FftTuning::group_masks},
      {{.name = "split-taps",
        .description = "split the masks that have more taps or fit no FFT; 0 chooses by cost",
        .most = large_fft_size,
        .sweep = {1536, 2049, 2560, 3072}},
       &FftTuning::split_taps},
      {{.name = "block-tiles",
        .description = "a block's tiles of a split mask, as far as they fit; 0 chooses by the device's size",
        .most = most_block_tiles(sizeof(float)),
        .sweep = {2, 3, 4, 6}},
       &FftTuning::block_tiles},
      {{.name = "segments-mib",
        .description = "MiB of the signal's spectra in one pass of the split masks",
        .least = 1,
        .most = 2048,
        .sweep = {2, 4, 8}},
       &FftTuning::segments_mib},
      {{.name = "overhead-stages",
        .description = "the cost of an FFT's product, exchanges and stores, in radix-2 stages",
        .most = 1000,
        .sweep = {0, 32}},
       &FftTuning::overhead_stages},
      {{.name = "load-stages",
        .description = "the cost of loading a spectrum, in radix-2 stages",
        .most = 1000,
        .sweep = {2, 32}},
       &FftTuning::load_stages}};
}

}  // namespace

std::vector<SettingInfo> fused_fft_settings() {
  std::vector<SettingInfo> settings;
  for (const auto& [setting, member] : tuning_settings()) {
    settings.emplace_back(setting).default_value = FftTuning{}.*member;
  }
  return settings;
}

template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_fused_fft(const DevicePlan<T>& plan, const MaskList& masks) {
  const DeviceBank<T>& bank = plan.bank;
  const DeviceProperties& device = bank.runtime()->properties();
  FftProblem problem{{},           bank.components(),      sizeof(T),
                     plan.samples, device.multiprocessors, device.max_shared_bytes};
  for (const std::int64_t mask : masks) problem.lengths.push_back(bank.length(mask));
  for (const auto& [setting, member] : tuning_settings())
    problem.tuning.*member = plan.settings.at(setting.name);
  // On a small device, most of the memory must stay free for the output.
  problem.tuning.segments_mib =
      std::min(problem.tuning.segments_mib, (bank.runtime()->free_bytes() / 8) >> 20);
  return std::make_unique<FusedFftFilter<T>>(bank, masks, plan_ffts(problem));
}

template std::unique_ptr<DeviceFilter<float>> plan_fused_fft(const DevicePlan<float>&, const MaskList&);
template std::unique_ptr<DeviceFilter<double>> plan_fused_fft(const DevicePlan<double>&, const MaskList&);

}  // namespace wavebench::gpu
