// Overlap-save as a careful user of cuFFT would write it. Masks are classed by length, their spectra are made
// once, the signal's serve a whole class, real masks fill both parts of a transform, and batches are large.
#include <algorithm>
#include <bit>
#include <deque>
#include <map>

#include "gpu/fft_planner.h"
#include "gpu/filters.h"
#include "gpu/kernels/overlap_save.h"

namespace wavebench::gpu {
namespace {

constexpr const char* pass_name = "pass-mib";
constexpr const char* least_size_name = "least-fft-size";
constexpr const char* ratio_name = "fft-to-mask";

constexpr std::int64_t greatest_size = std::int64_t{1} << 29;

using Direction = BatchedFft::Direction;

template <Real T>
int transform_size(std::int64_t length, const DevicePlan<T>& plan) {
  const std::int64_t efficient =
      std::max(plan.settings.at(ratio_name) * (length - 1), plan.settings.at(least_size_name));
  const std::int64_t whole_signal =
      divide_up(plan.samples, tile_samples(1, plan.bank.components())) + warp_threads + length;
  const std::int64_t size = std::max<std::int64_t>(std::min(efficient, whole_signal), slice_points);
  if (size > greatest_size) {
    throw Unavailable("a mask of " + std::to_string(length) + " taps is too long for gpu-cufft: use gpu-fft");
  }
  return static_cast<int>(std::bit_ceil(static_cast<std::uint64_t>(size)));
}

/// The masks that share a transform size.
template <Real T>
class CufftSizeClass {
 public:
  CufftSizeClass(const DeviceBank<T>& bank, int size, const MaskList& masks, std::int64_t samples,
                 std::int64_t work_points)
      : size_(size), components_(bank.components()), rows_(upload(bank.runtime(), masks)) {
    std::int64_t longest = 0;
    for (const std::int64_t mask : masks) longest = std::max(longest, bank.length(mask));
    reach_ = longest / 2;
    hop_ = static_cast<int>(hop_of(size, longest));
    pass_tiles_ = even_share(divide_up(samples, tile_samples(hop_, components_)), work_points / size);
    pass_masks_ = even_share(rows_.size(), work_points / tile_points());
    for (const std::int64_t count : {std::int64_t{1}, pass_masks_, rows_.size() % pass_masks_}) {
      if (count == 0 || plans_.contains(count)) continue;
      plans_[count] = bank.runtime()->plan_fft(precision_of<T>, size, pass_tiles_ * count);
    }
    make_spectra(bank, masks);
  }

  std::int64_t tile_points() const { return pass_tiles_ * size_; }
  std::int64_t product_points() const { return tile_points() * pass_masks_; }

  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, DeviceSpan<Complex<T>> tiles,
              DeviceSpan<Complex<T>> products, Stream& stream) const {
    const std::int64_t tile_count = divide_up(output.count, tile_samples(hop_, components_));
    for (std::int64_t tile = 0; tile < tile_count; tile += pass_tiles_) {
      const TileBatch batch{size_, hop_, components_, static_cast<unsigned>(pass_tiles_), tile};
      stream.launch(shape(pass_tiles_), GatherArguments<T>{batch, signal, output.begin - reach_, tiles});
      plans_.at(1)->enqueue(tiles.data, Direction::forward, stream);
      for (std::int64_t first = 0; first < rows_.size(); first += pass_masks_) {
        const std::int64_t masks = std::min(pass_masks_, rows_.size() - first);
        stream.launch(shape(masks * pass_tiles_),
                      MultiplyArguments<T>{batch, tiles, spectra_.span().from(first * size_), products});
        plans_.at(masks)->enqueue(products.data, Direction::inverse, stream);
        stream.launch(shape(masks * pass_tiles_),
                      ScatterArguments<T>{batch, products, rows_.span().from(first), output});
      }
    }
  }

 private:
  LaunchShape shape(std::int64_t transforms) const {
    return {transforms * (size_ / slice_points), slice_threads};
  }

  void make_spectra(const DeviceBank<T>& bank, const MaskList& masks) {
    std::vector<CircularMask> circular;
    for (const std::int64_t mask : masks) {
      const auto taps = static_cast<int>(bank.length(mask));
      circular.push_back({bank.first_tap(mask), taps, static_cast<int>(-reach_ - (taps - 1) / 2)});
    }
    const auto& runtime = bank.runtime();
    const DeviceBuffer<CircularMask> placed = upload(runtime, circular);
    spectra_ = DeviceBuffer<Complex<T>>(runtime, placed.size() * size_);
    const auto plan = runtime->plan_fft(precision_of<T>, size_, placed.size());
    const auto stream = runtime->make_stream();
    stream->launch(shape(placed.size()), PlaceMasksArguments<T>{bank.values().span(), placed.span(),
                                                                spectra_.span(), size_, components_});
    plan->enqueue(spectra_.data(), Direction::forward, *stream);
    stream->synchronize();
  }

  int size_;
  int components_;
  int hop_ = 0;
  std::int64_t reach_ = 0;  ///< The samples that a transform needs before its first output.
  std::int64_t pass_tiles_ = 0;
  std::int64_t pass_masks_ = 0;
  DeviceBuffer<std::int64_t> rows_;
  DeviceBuffer<Complex<T>> spectra_;
  /// For a pass's tiles, times this many masks.
  std::map<std::int64_t, std::unique_ptr<BatchedFft>> plans_;
};

template <Real T>
class CufftFilter : public DeviceFilter<T> {
 public:
  CufftFilter(const DevicePlan<T>& plan, const MaskList& masks) : DeviceFilter<T>(plan.bank) {
    const DeviceBank<T>& bank = plan.bank;
    std::map<int, MaskList> by_size;
    for (const std::int64_t mask : masks) by_size[transform_size(bank.length(mask), plan)].push_back(mask);
    // On a small device, most of the memory must stay free for the output.
    const std::int64_t work_bytes =
        std::min(plan.settings.at(pass_name) << 20, bank.runtime()->free_bytes() / 8);
    std::int64_t tile_points = 0;
    std::int64_t product_points = 0;
    for (const auto& [size, members] : by_size) {
      classes_.emplace_back(bank, size, members, plan.samples, work_bytes / std::int64_t{sizeof(Complex<T>)});
      tile_points = std::max(tile_points, classes_.back().tile_points());
      product_points = std::max(product_points, classes_.back().product_points());
    }
    tiles_ = DeviceBuffer<Complex<T>>(bank.runtime(), tile_points);
    products_ = DeviceBuffer<Complex<T>>(bank.runtime(), product_points);
  }

 private:
  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) override {
    for (const CufftSizeClass<T>& size_class : classes_) {
      size_class.launch(signal, output, tiles_.span(), products_.span(), stream);
    }
  }

  std::deque<CufftSizeClass<T>> classes_;
  DeviceBuffer<Complex<T>> tiles_;
  DeviceBuffer<Complex<T>> products_;
};

}  // namespace

std::vector<SettingInfo> cufft_settings() {
  return {// By default each kernel runs for far longer than its launch takes. Smaller passes may stay in L2.
          {.name = pass_name,
           .description = "MiB of products in one pass, up to an eighth of the free memory",
           .default_value = 128,
           .least = 1,
           .most = 2048,
           .sweep = {4, 8, 16, 32, 64, 512}},
          // Memory traffic and not arithmetic sets cuFFT's speed at the default size, so a smaller one should
          // only waste points.
          {.name = least_size_name,
           .description = "the fewest points of an FFT, unless the signal is shorter",
           .default_value = 4096,
           .choices = {1024, 2048, 4096, 8192, 16384, 32768, 65536},
           .sweep = {1024, 2048, 8192, 16384}},
          // By default a transform keeps at least three quarters of its points.
          {.name = ratio_name,
           .description = "an FFT is at least this many times as long as its masks",
           .default_value = 4,
           .least = 2,
           .most = 64,
           .sweep = {2, 8, 16}}};
}

template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_cufft(const DevicePlan<T>& plan, const MaskList& masks) {
  return std::make_unique<CufftFilter<T>>(plan, masks);
}

template std::unique_ptr<DeviceFilter<float>> plan_cufft(const DevicePlan<float>&, const MaskList&);
template std::unique_ptr<DeviceFilter<double>> plan_cufft(const DevicePlan<double>&, const MaskList&);

}  // namespace wavebench::gpu
