// Overlap-save in one kernel. A block owns one tile of the signal and one group of masks. The tile's spectrum
// stays in registers while each mask's is multiplied in, transformed back and stored, so nothing but the
// output is ever written to global memory. split_fft.cuh has the kernels for masks that are too long for
// this.
#include "gpu/kernels/fused_fft.h"

#include "gpu/kernels/block_fft.cuh"
#include "gpu/kernels/overlap_save.cuh"
#include "gpu/kernels/split_fft.cuh"

namespace wavebench::gpu {
namespace {

/// A block owns one mask, or one part of a split mask.
template <class T, int size>
__device__ __forceinline__ void make_spectra(const SpectrumArguments<T, size>& in) {
  using Fft = BlockFft<T, size>;
  const int thread = static_cast<int>(threadIdx.x);
  const CircularMask part = load(in.parts, blockIdx.x);
  ThreadPoints<T> points;
  WAVEBENCH_UNROLL
  for (int i = 0; i < fft_radix; ++i) {
    points[i] = mask_point(in.bank, in.components, part, size, thread + i * Fft::threads);
  }
  Fft(in.twiddles).forward(points);
  write_table<Fft::threads, T>(points, in.spectra.from(std::int64_t{blockIdx.x} * Fft::table_size + thread));
}

template <class T, int size>
__device__ __forceinline__ void convolve(const FusedFftArguments<T, size>& in) {
  using Fft = BlockFft<T, size>;
  const FftGroup group = load(in.groups, blockIdx.x / in.tiles);
  const std::int64_t column = tile_column(blockIdx.x % in.tiles, group.hop, in.components);
  if (column >= in.output.count) return;

  const int thread = static_cast<int>(threadIdx.x);
  const Fft fft(in.twiddles);
  ThreadPoints<T> signal;
  read_points<Fft::threads>(signal, thread, in.signal, in.output.begin + column + group.first_sample,
                            group.hop, in.components);
  fft.forward(signal);
  DeviceSpan<const Vector<T>> spectrum = in.spectra.from(group.first_mask * Fft::table_size + thread);
  for (int mask = 0; mask < group.masks; ++mask, spectrum = spectrum.from(Fft::table_size)) {
    const std::int64_t row = load(in.rows, group.first_mask + mask);
    ThreadPoints<T> points;
    read_table<Fft::threads, T>(points, spectrum);
    WAVEBENCH_UNROLL
    for (int i = 0; i < fft_radix; ++i) points[i] = points[i] * signal[i];
    fft.inverse(points);
    write_points<Fft::threads>(points, thread, in.output, row, column, group.hop, in.components);
  }
}

constexpr int small = small_fft_size;
constexpr int large = large_fft_size;
constexpr int small_threads = small / fft_radix;
constexpr int large_threads = large / fft_radix;

}  // namespace

// Two arrays of points take 64 registers in f32 and 128 in f64. The bounds give a thread twice that.
WAVEBENCH_KERNEL(fft_spectra_1024_f32, make_spectra, small_threads, 8, SpectrumArguments<float, small>)
WAVEBENCH_KERNEL(fft_spectra_4096_f32, make_spectra, large_threads, 2, SpectrumArguments<float, large>)
WAVEBENCH_KERNEL(fft_spectra_1024_f64, make_spectra, small_threads, 4, SpectrumArguments<double, small>)
WAVEBENCH_KERNEL(fft_spectra_4096_f64, make_spectra, large_threads, 1, SpectrumArguments<double, large>)
WAVEBENCH_KERNEL(fft_fused_1024_f32, convolve, small_threads, 8, FusedFftArguments<float, small>)
WAVEBENCH_KERNEL(fft_fused_4096_f32, convolve, large_threads, 2, FusedFftArguments<float, large>)
WAVEBENCH_KERNEL(fft_fused_1024_f64, convolve, small_threads, 4, FusedFftArguments<double, small>)
WAVEBENCH_KERNEL(fft_fused_4096_f64, convolve, large_threads, 1, FusedFftArguments<double, large>)
WAVEBENCH_KERNEL(fft_segments_1024_f32, transform_segments, small_threads, 8, SegmentArguments<float, small>)
WAVEBENCH_KERNEL(fft_segments_4096_f32, transform_segments, large_threads, 2, SegmentArguments<float, large>)
WAVEBENCH_KERNEL(fft_segments_1024_f64, transform_segments, small_threads, 4, SegmentArguments<double, small>)
WAVEBENCH_KERNEL(fft_segments_4096_f64, transform_segments, large_threads, 1, SegmentArguments<double, large>)
// The sums take 128 registers in either precision.
WAVEBENCH_KERNEL(fft_split_1024_f32, convolve_split, small_threads, 4, SplitFftArguments<float, small>)
WAVEBENCH_KERNEL(fft_split_4096_f32, convolve_split, large_threads, 1, SplitFftArguments<float, large>)
WAVEBENCH_KERNEL(fft_split_1024_f64, convolve_split, small_threads, 4, SplitFftArguments<double, small>)
WAVEBENCH_KERNEL(fft_split_4096_f64, convolve_split, large_threads, 1, SplitFftArguments<double, large>)

KernelList fused_fft_kernels(ThisBuild) {
  return {fft_spectra_1024_f32(),  fft_spectra_4096_f32(),  fft_spectra_1024_f64(),  fft_spectra_4096_f64(),
          fft_fused_1024_f32(),    fft_fused_4096_f32(),    fft_fused_1024_f64(),    fft_fused_4096_f64(),
          fft_segments_1024_f32(), fft_segments_4096_f32(), fft_segments_1024_f64(), fft_segments_4096_f64(),
          fft_split_1024_f32(),    fft_split_4096_f32(),    fft_split_1024_f64(),    fft_split_4096_f64()};
}

}  // namespace wavebench::gpu
