#pragma once

#include <cstdint>

#include "gpu/device_span.h"
#include "gpu/kernels/circular_mask.h"
#include "gpu/kernels/packed_values.h"

namespace wavebench::gpu {

/// The points that a thread holds, which is also the radix of the first two passes.
inline constexpr int fft_radix = 16;
inline constexpr int small_fft_size = 1024;
inline constexpr int large_fft_size = 4096;

/// Shared memory holds the points with one of padding after every 16, which frees each pass of bank
/// conflicts.
constexpr int fft_shared_bytes(int size, int value_bytes) {
  return (size + size / fft_radix) * 2 * value_bytes;
}

// A table of points gives each of its `columns` threads 16 points. Row r holds vector r of every thread, so
// that a warp's loads coalesce.

/// Two tables: exp(-2 pi i k column / (16 columns)) as point k, with size / 16 columns and then size / 256.
template <class T>
using Twiddles = DeviceSpan<const Vector<T>>;

/// Masks that fit a transform whole, and share those of the signal.
struct FftGroup {
  std::int64_t first_mask;    ///< Among the rows, and among the spectra.
  std::int64_t first_sample;  ///< Point 0 of the first transform, counted from the first output.
  int masks;
  int hop;  ///< The valid outputs of a transform.
};

template <class T, int size>
struct SpectrumArguments {
  Twiddles<T> twiddles;
  DeviceSpan<const T> bank;
  DeviceSpan<const CircularMask> parts;
  DeviceSpan<Vector<T>> spectra;  ///< A table for each part.
  int components;
};

template <class T, int size>
struct FusedFftArguments {
  Twiddles<T> twiddles;
  DeviceSpan<const Vector<T>> spectra;
  DeviceSpan<const FftGroup> groups;
  DeviceSpan<const std::int64_t> rows;
  SignalWindow<T> signal;
  OutputRows<T> output;
  int components;
  unsigned tiles;  ///< Of the group that has most.
};

/// The tiles of a split mask whose sums a block keeps in registers, of which they take 128 in each thread.
constexpr int held_tiles(int value_bytes) { return 16 / value_bytes; }
/// The sums of as many again can wait in shared memory.
constexpr int most_block_tiles(int value_bytes) { return 2 * held_tiles(value_bytes); }

constexpr int split_shared_bytes(int size, int value_bytes, int block_tiles) {
  const int waiting = block_tiles - held_tiles(value_bytes);
  return fft_shared_bytes(size, value_bytes) + (waiting > 0 ? waiting * size * 2 * value_bytes : 0);
}

/// A mask in parts of half a transform. In tile t, part p meets segment `first_segment` + t - p.
struct SplitMask {
  std::int64_t row;
  std::int64_t first_spectrum;
  int first_segment;
  int parts;
};

template <class T, int size>
struct SegmentArguments {
  Twiddles<T> twiddles;
  SignalWindow<T> signal;
  DeviceSpan<Vector<T>> segments;  ///< A table for each. They start half a transform apart.
  std::int64_t first_sample;
  std::int64_t gap;  ///< Between the two stretches that a real mask filters at once.
  int components;
};

template <class T, int size>
struct SplitFftArguments {
  Twiddles<T> twiddles;
  DeviceSpan<const Vector<T>> spectra;
  DeviceSpan<const Vector<T>> segments;
  DeviceSpan<const SplitMask> masks;
  OutputRows<T> output;
  std::int64_t gap;
  int components;
  int tiles;
  int block_tiles;
  unsigned mask_blocks;  ///< The blocks that each mask has.
};

}  // namespace wavebench::gpu
