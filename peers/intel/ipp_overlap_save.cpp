// The engine ipp-fft: overlap-save as a careful user of IPP's FFT would write it. Masks are classed by
// length, their spectra are made once, the signal's serve a whole class, real masks fill both parts of a
// transform, and a large output bypasses the caches.
#include <emmintrin.h>

#include <array>
#include <bit>
#include <map>

#include "peers/intel/ipp_fir.h"

namespace wavebench::intel {
namespace {

// A tile's spectra stay in L2 while every mask passes over them.
constexpr std::int64_t tile_bytes = std::int64_t{256} << 10;
constexpr std::int64_t least_streamed_bytes = std::int64_t{16} << 20;

std::int64_t block_for(std::int64_t taps, std::int64_t samples) {
  // The fastest pair of those tried, from 1024 to 4096 points and from 2 to 8 masks.
  constexpr std::int64_t least = 4096;
  constexpr std::int64_t masks_in_block = 4;
  const std::int64_t wanted = std::min(std::max(masks_in_block * (taps - 1), least), samples + taps);
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(wanted)));
}

/// Copies every `stride`-th value.
template <int stride, class T>
void store_values(const T* from, std::int64_t count, T* to, bool streaming) {
  constexpr std::int64_t width = sizeof(__m128i) / sizeof(T);
  std::int64_t i = 0;
  if (streaming) {
    for (; i < count && reinterpret_cast<std::uintptr_t>(to + i) % sizeof(__m128i) != 0; ++i)
      to[i] = from[i * stride];
    for (; i + width <= count; i += width) {
      std::array<T, width> values{};
      for (std::int64_t lane = 0; lane < width; ++lane) values[lane] = from[(i + lane) * stride];
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + i), std::bit_cast<__m128i>(values));
    }
  }
  for (; i < count; ++i) to[i] = from[i * stride];
}

/// The masks that share a transform size.
template <class T>
class SizeClass {
 public:
  SizeClass(const Plan& plan, std::int64_t size, std::vector<std::int64_t> masks)
      : size_(size),
        components_(plan.bank.components()),
        masks_(std::move(masks)),
        spectra_(2 * size * std::ssize(masks_)) {
    const int order = std::countr_zero(static_cast<std::uint64_t>(size));
    int spec_bytes = 0;
    int init_bytes = 0;
    int work_bytes = 0;
    check_ipp(Ipp<T>::fft_sizes(order, IPP_FFT_NODIV_BY_ANY, ippAlgHintNone, &spec_bytes, &init_bytes,
                                &work_bytes));
    spec_memory_ = Buffer<std::uint8_t>(spec_bytes);
    Buffer<std::uint8_t> init(init_bytes + 1);
    check_ipp(Ipp<T>::fft_init(&spec_, order, IPP_FFT_NODIV_BY_ANY, ippAlgHintNone, spec_memory_.data(),
                               init.data()));

    std::int64_t longest = 0;
    for (const std::int64_t mask : masks_) longest = std::max(longest, plan.bank.length(mask));
    reach_ = longest / 2;
    constexpr std::int64_t line = 16;
    kept_ = size - longest + 1;
    if (kept_ > line) kept_ -= kept_ % line;
    tile_steps_ = std::max<std::int64_t>(tile_bytes / (2 * size * std::int64_t{sizeof(T)}), 2);
    for (int thread = 0; thread < threads_or_all(plan.options.threads); ++thread)
      scratch_.push_back({Buffer<T>(2 * size * (tile_steps_ + 1)), Buffer<std::uint8_t>(work_bytes + 1)});
    for (std::int64_t member = 0; member < std::ssize(masks_); ++member) make_spectrum(plan.bank, member);
  }

  void run(const Job<T>& job, bool streaming) {
    const std::int64_t steps = divide_up(job.range.size(), step());
    const auto threads = static_cast<int>(scratch_.size());
    const std::int64_t tile = step() * std::min(tile_steps_, divide_up(steps, threads));
    for_each_row(divide_up(job.range.size(), tile), threads, [&](std::int64_t task) {
      const std::int64_t begin = job.range.begin + task * tile;
      filter_tile(job, {begin, std::min(begin + tile, job.range.end)}, streaming,
                  scratch_[omp_get_thread_num()]);
    });
  }

 private:
  struct Scratch {
    Buffer<T> points;  ///< A product, and then the tile's spectra.
    Buffer<std::uint8_t> work;
  };

  static auto* as_complex(T* values) { return reinterpret_cast<typename Ipp<T>::Complex*>(values); }
  std::int64_t step() const { return 2 * kept_ / components_; }

  /// The mask is turned round the block so that the valid outputs come first.
  void make_spectrum(const MaskBank& bank, std::int64_t member) {
    const std::int64_t mask = masks_[member];
    T* points = &spectra_[2 * size_ * member];
    std::fill_n(points, 2 * size_, T{0});
    for (std::int64_t k = 0; k < bank.length(mask); ++k) {
      T* point = points + 2 * ((k - reach_ - bank.centre(mask)) & (size_ - 1));
      point[0] = static_cast<T>(bank.tap(mask, k).real()) / static_cast<T>(size_);
      point[1] = static_cast<T>(bank.tap(mask, k).imag()) / static_cast<T>(size_);
    }
    check_ipp(Ipp<T>::forward(as_complex(points), spec_, scratch_.front().work.data()));
  }

  void filter_tile(const Job<T>& job, SampleRange range, bool streaming, Scratch& scratch) {
    T* product = scratch.points.data();
    const auto spectrum_at = [&](std::int64_t n) {
      return product + 2 * size_ * (1 + (n - range.begin) / step());
    };
    for (std::int64_t n = range.begin; n < range.end; n += step()) {
      copy_padded(job.signal, n - reach_, size_, spectrum_at(n), 2);
      copy_padded(components_ == 1 ? job.signal : std::span<const T>{}, n + kept_ - reach_, size_,
                  spectrum_at(n) + 1, 2);
      check_ipp(Ipp<T>::forward(as_complex(spectrum_at(n)), spec_, scratch.work.data()));
    }
    for (std::int64_t member = 0; member < std::ssize(masks_); ++member) {
      for (std::int64_t n = range.begin; n < range.end; n += step()) {
        check_ipp(Ipp<T>::multiply(as_complex(spectrum_at(n)), as_complex(&spectra_[2 * size_ * member]),
                                   as_complex(product), static_cast<int>(size_)));
        check_ipp(Ipp<T>::inverse(as_complex(product), spec_, scratch.work.data()));
        T* to = job.row(masks_[member]) + (n - job.range.begin) * components_;
        const std::int64_t count = std::min(step(), range.end - n);
        if (components_ == 2) {
          store_values<1>(product, 2 * count, to, streaming);
        } else {
          store_values<2>(product, std::min(count, kept_), to, streaming);
          if (count > kept_) store_values<2>(product + 1, count - kept_, to + kept_, streaming);
        }
      }
    }
    _mm_sfence();
  }

  std::int64_t size_;
  int components_;
  std::vector<std::int64_t> masks_;
  Buffer<T> spectra_;
  Buffer<std::uint8_t> spec_memory_;
  typename Ipp<T>::FftSpec* spec_ = nullptr;
  std::int64_t reach_ = 0;
  std::int64_t kept_ = 0;
  std::int64_t tile_steps_ = 0;
  std::vector<Scratch> scratch_;  ///< For each thread.
};

template <class T>
class IppOverlapSave final : public EngineOf<T> {
 public:
  explicit IppOverlapSave(const Plan& plan)
      : EngineOf<T>(plan), short_masks_(plan, fewest_transformed_taps - 1) {
    std::map<std::int64_t, std::vector<std::int64_t>> by_size;
    for (std::int64_t mask = 0; mask < plan.bank.size(); ++mask) {
      const std::int64_t taps = plan.bank.length(mask);
      if (taps >= fewest_transformed_taps) by_size[block_for(taps, plan.samples)].push_back(mask);
    }
    for (auto& [size, masks] : by_size) classes_.emplace_back(plan, size, std::move(masks));
  }

  void compute(const Job<T>& job) override {
    const MaskBank& bank = this->plan().bank;
    const std::int64_t bytes = job.range.size() * bank.size() * bank.components() * std::int64_t{sizeof(T)};
    short_masks_.run(job);
    for (SizeClass<T>& size_class : classes_) size_class.run(job, bytes >= least_streamed_bytes);
  }

 private:
  RowFilters<T, IppFir<T>> short_masks_;
  std::deque<SizeClass<T>> classes_;
};

const bool has_ipp_fft = register_peer(
    "ipp-fft", "peer: overlap-save on Intel IPP's FFT, with shared spectra", plan_with<IppOverlapSave>);

}  // namespace
}  // namespace wavebench::intel
