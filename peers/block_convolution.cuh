// The kernels of block_convolution.h. A block owns one tile of the signal and one group of masks. It
// transforms the tile once, and then multiplies, inverts and stores for each mask, so only the output is
// written to global memory.
//
// `Fft` gives the library's transform. Thread t holds points t, t + threads, ... before and after it:
//   Value, size, thread_points, shared_bytes
//   transform<is_forward>(points), which is unscaled, and may follow another with no barrier between them
#pragma once

#include "gpu/kernels/overlap_save.cuh"
#include "peers/block_convolution.h"

namespace wavebench::gpu {

template <class Fft>
struct BlockConvolution {
  using T = typename Fft::Value;
  using Points = Complex<T>[Fft::thread_points];
  static constexpr int threads = Fft::size / Fft::thread_points;
  /// A tile's spectrum and a product take half of a thread's 128 registers. A larger block has only 64 for
  /// each thread, so its spectrum waits in shared memory.
  static constexpr int resident_threads = 512;
  static constexpr bool spectrum_waits = threads > resident_threads;
  static constexpr int min_blocks = spectrum_waits ? 1 : resident_threads / threads;
  static constexpr int shared_bytes =
      Fft::shared_bytes + (spectrum_waits ? Fft::size * sizeof(Complex<T>) : 0);

  /// A block owns one mask.
  static __device__ __forceinline__ void make_spectra(const BlockSpectraArguments<T>& in) {
    const int thread = static_cast<int>(threadIdx.x);
    const CircularMask mask = load(in.masks, blockIdx.x);
    Points points;
    WAVEBENCH_UNROLL
    for (int i = 0; i < Fft::thread_points; ++i) {
      points[i] = mask_point(in.bank, in.components, mask, Fft::size, thread + i * threads);
    }
    Fft::template transform<true>(points);
    const DeviceSpan<Complex<T>> spectrum = in.spectra.from(std::int64_t{blockIdx.x} * Fft::size + thread);
    WAVEBENCH_UNROLL
    for (int i = 0; i < Fft::thread_points; ++i) store(spectrum, std::int64_t{i} * threads, points[i]);
  }

  static __device__ __forceinline__ void convolve(const BlockConvolveArguments<T>& in) {
    const BlockGroup group = load(in.groups, blockIdx.x / in.tiles);
    const std::int64_t column = tile_column(blockIdx.x % in.tiles, group.hop, in.components);
    if (column >= in.output.count) return;

    const int thread = static_cast<int>(threadIdx.x);
    Points tile;
    read_points<threads>(tile, thread, in.signal, in.output.begin + column - group.reach, group.hop,
                         in.components);
    Fft::template transform<true>(tile);
    if constexpr (spectrum_waits) {
      WAVEBENCH_UNROLL
      for (int i = 0; i < Fft::thread_points; ++i) waiting(i) = tile[i];
    }
    for (int member = 0; member < group.masks; ++member) {
      const std::int64_t mask = group.first_mask + member;
      const DeviceSpan<const Complex<T>> spectrum = in.spectra.from(mask * Fft::size + thread);
      Points product;
      WAVEBENCH_UNROLL
      for (int i = 0; i < Fft::thread_points; ++i) {
        product[i] = load(spectrum, std::int64_t{i} * threads) * (spectrum_waits ? waiting(i) : tile[i]);
      }
      Fft::template transform<false>(product);
      write_points<threads>(product, thread, in.output, load(in.rows, mask), column, group.hop,
                            in.components);
    }
  }

 private:
  /// This thread's point of the tile's spectrum, which lies after the library's shared memory.
  static __device__ __forceinline__ Complex<T>& waiting(int point) {
    constexpr int first = Fft::shared_bytes / sizeof(Complex<T>);
    return shared_memory<Complex<T>>()[first + point * threads + static_cast<int>(threadIdx.x)];
  }
};

}  // namespace wavebench::gpu

/// Defines the two kernels on the Fft that is given last, and NAME(), which returns their BlockKernels.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WAVEBENCH_BLOCK_KERNELS(name, ...)                                                            \
  using name##_on = BlockConvolution<__VA_ARGS__>;                                                    \
  WAVEBENCH_KERNEL(name##_spectra, name##_on::make_spectra, name##_on::threads, 1,                    \
                   BlockSpectraArguments<name##_on::T>)                                               \
  WAVEBENCH_KERNEL(name##_fused, name##_on::convolve, name##_on::threads, name##_on::min_blocks,      \
                   BlockConvolveArguments<name##_on::T>)                                              \
  static BlockKernels name() {                                                                        \
    return {precision_of<name##_on::T>, __VA_ARGS__::size, name##_on::shared_bytes, name##_spectra(), \
            name##_fused()};                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
