#include <algorithm>
#include <cmath>
#include <numbers>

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

/// The groups of one transform size, which go in one launch.
template <Real T, int size>
class SizeClass {
 public:
  SizeClass(const DeviceBank<T>& bank, const std::vector<PlannedGroup>& plan)
      : components_(bank.components()) {
    std::vector<FftGroup> groups;
    std::vector<std::int64_t> rows;
    std::vector<CircularMask> parts;
    for (const PlannedGroup& planned : plan) {
      if (planned.size != size) continue;
      const std::int64_t centre = (bank.length(planned.masks.front()) - 1) / 2;
      groups.push_back({.first_mask = std::ssize(rows),
                        .first_spectrum = std::ssize(parts),
                        .first_sample = centre - (planned.part_taps - 1),
                        .masks = static_cast<int>(planned.masks.size()),
                        .parts = planned.parts,
                        .part_taps = planned.part_taps,
                        .hop = static_cast<int>(hop_of(size, planned.part_taps))});
      least_hop_ = std::min(least_hop_, groups.back().hop);
      for (const std::int64_t mask : planned.masks) {
        rows.push_back(mask);
        add_parts(parts, bank, mask, groups.back());
      }
    }
    if (groups.empty()) return;
    twiddles_ = upload(bank.runtime(), twiddle_tables<T, size>());
    groups_ = upload(bank.runtime(), groups);
    rows_ = upload(bank.runtime(), rows);
    make_spectra(bank, upload(bank.runtime(), parts));
  }

  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) const {
    if (groups_.size() == 0) return;
    const std::int64_t tiles = divide_up(output.count, tile_samples(least_hop_, components_));
    stream.launch(shape(tiles * groups_.size()),
                  FusedFftArguments<T, size>{twiddles_.span(), spectra_.span(), groups_.span(), rows_.span(),
                                             signal, output, components_, static_cast<unsigned>(tiles)});
  }

 private:
  static LaunchShape shape(std::int64_t blocks) {
    return {blocks, size / fft_radix, fft_shared_bytes(size, sizeof(T))};
  }

  static void add_parts(std::vector<CircularMask>& parts, const DeviceBank<T>& bank, std::int64_t mask,
                        const FftGroup& group) {
    const std::int64_t length = bank.length(mask);
    const int position = static_cast<int>(group.first_sample - (length - 1) / 2);
    for (std::int64_t first = 0; first < length; first += group.part_taps) {
      const auto taps = static_cast<int>(std::min<std::int64_t>(group.part_taps, length - first));
      parts.push_back({bank.first_tap(mask) + first, taps, position});
    }
  }

  void make_spectra(const DeviceBank<T>& bank, const DeviceBuffer<CircularMask>& parts) {
    spectra_ = DeviceBuffer<Vector<T>>(bank.runtime(), parts.size() * (2 * size / Vector<T>::size));
    const auto stream = bank.runtime()->make_stream();
    stream->launch(shape(parts.size()),
                   SpectrumArguments<T, size>{twiddles_.span(), bank.values().span(), parts.span(),
                                              spectra_.span(), components_});
    stream->synchronize();
  }

  int components_;
  int least_hop_ = size;
  DeviceBuffer<Vector<T>> twiddles_;
  DeviceBuffer<Vector<T>> spectra_;
  DeviceBuffer<FftGroup> groups_;
  DeviceBuffer<std::int64_t> rows_;
};

template <Real T>
class FusedFftFilter : public DeviceFilter<T> {
 public:
  FusedFftFilter(const DeviceBank<T>& bank, const std::vector<PlannedGroup>& plan)
      : DeviceFilter<T>(bank), large_(bank, plan), small_(bank, plan) {}

 private:
  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) override {
    large_.launch(signal, output, stream);
    small_.launch(signal, output, stream);
  }

  SizeClass<T, large_fft_size> large_;
  SizeClass<T, small_fft_size> small_;
};

}  // namespace

template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_fused_fft(const DevicePlan<T>& plan, const MaskList& masks) {
  const DeviceBank<T>& bank = plan.bank;
  const DeviceProperties& device = bank.runtime()->properties();
  FftProblem problem{{}, bank.components(), plan.samples, {small_fft_size}, device.multiprocessors};
  for (const std::int64_t mask : masks) problem.lengths.push_back(bank.length(mask));
  // Only sm_75 in f64 falls short.
  if (fft_shared_bytes(large_fft_size, sizeof(T)) <= device.max_shared_bytes) {
    problem.sizes.push_back(large_fft_size);
  }
  std::vector<PlannedGroup> groups = plan_fft_groups(problem);
  for (PlannedGroup& group : groups) {
    for (std::int64_t& mask : group.masks) mask = masks[static_cast<std::size_t>(mask)];
  }
  return std::make_unique<FusedFftFilter<T>>(bank, groups);
}

template std::unique_ptr<DeviceFilter<float>> plan_fused_fft(const DevicePlan<float>&, const MaskList&);
template std::unique_ptr<DeviceFilter<double>> plan_fused_fft(const DevicePlan<double>&, const MaskList&);

}  // namespace wavebench::gpu
