// Overlap-save for masks that are split into parts of half a transform. One kernel transforms the signal's
// segments, once for all parts of all masks. In the other, a block owns consecutive tiles of one mask: for
// each it sums the products of parts and segments, and transforms the sum back.
#pragma once

#include "gpu/kernels/block_fft.cuh"
#include "gpu/kernels/overlap_save.cuh"

namespace wavebench::gpu {

/// A block owns one segment.
template <class T, int size>
static __device__ __forceinline__ void transform_segments(const SegmentArguments<T, size>& in) {
  using Fft = BlockFft<T, size>;
  constexpr int hop = size / 2;
  const int thread = static_cast<int>(threadIdx.x);
  const std::int64_t segment = blockIdx.x;
  ThreadPoints<T> points;
  read_points<Fft::threads>(points, thread, in.signal, in.first_sample + segment * hop, hop, in.components,
                            in.gap);
  Fft(in.twiddles).forward(points);
  write_table<Fft::threads, T>(points, in.segments.from(segment * Fft::table_size + thread));
}

template <class T>
static __device__ __forceinline__ void add_product(Vector<T>& sum, const Vector<T>& a, const Vector<T>& b) {
  WAVEBENCH_UNROLL
  for (int re = 0; re < Vector<T>::size; re += 2) {
    const int im = re + 1;
    sum.values[re] = sum.values[re] + a.values[re] * b.values[re] - a.values[im] * b.values[im];
    sum.values[im] = sum.values[im] + a.values[re] * b.values[im] + a.values[im] * b.values[re];
  }
}

/// Adds up one vector of the first `tiles` sums. That vector is element `spectrum` of the spectra in the
/// first part, and element `segment` of the segments in the one that this part meets in the first tile.
///
/// The next part meets the same segments, one tile later. So they slide through registers, and a part costs
/// two loads however many tiles there are.
template <class T, int size, int most_tiles>
static __device__ __forceinline__ void sum_parts(Vector<T> (&sums)[most_tiles], int tiles, int parts,
                                                 const SplitFftArguments<T, size>& in, std::int64_t spectrum,
                                                 std::int64_t segment) {
  constexpr int batch = 4;  // The parts whose loads are in flight together.
  constexpr std::int64_t table = BlockFft<T, size>::table_size;
  // Part p of a batch meets window[first - p + t] in tile t.
  constexpr int first = batch - 1;
  Vector<T> window[first + most_tiles] = {};
  WAVEBENCH_UNROLL
  for (int tile = 1; tile < most_tiles; ++tile) {
    if (tile < tiles) window[first + tile] = load(in.segments, segment + tile * table);
  }
  for (; parts > 0; parts -= batch, spectrum += batch * table, segment -= batch * table) {
    Vector<T> factors[batch] = {};
    WAVEBENCH_UNROLL
    for (int part = 0; part < batch; ++part) {
      if (part >= parts) continue;
      factors[part] = load(in.spectra, spectrum + part * table);
      window[first - part] = load(in.segments, segment - part * table);
    }
    WAVEBENCH_UNROLL
    for (int part = 0; part < batch; ++part) {
      if (part >= parts) break;
      WAVEBENCH_UNROLL
      for (int tile = 0; tile < most_tiles; ++tile) {
        // The tiles that most blocks have need no branch, and the others share one in pairs.
        if (tile >= most_tiles / 2 && tile % 2 == 0 && tile >= tiles) break;
        add_product(sums[tile], window[first - part + tile], factors[part]);
      }
    }
    WAVEBENCH_UNROLL
    for (int i = first + most_tiles - 1; i >= batch; --i) window[i] = window[i - batch];
  }
}

/// A thread's sums, one table column for each of the block's tiles. They arrive a row at a time and leave a
/// tile at a time. Registers cannot be indexed, so those of the first tiles move up like a queue. The other
/// tiles wait in shared memory, each thread's apart from the others'.
template <class T, int size>
class TileSums {
 public:
  static constexpr int held = held_tiles(sizeof(T));
  static constexpr int most = most_block_tiles(sizeof(T));

  __device__ __forceinline__ explicit TileSums(int tiles)
      : tiles_(tiles),
        waiting_(shared_memory<Vector<T>>().from(exchange_vectors + static_cast<int>(threadIdx.x))) {}

  /// Takes the rows in order.
  __device__ __forceinline__ void put(int row, const Vector<T> (&sums)[most]) {
    WAVEBENCH_UNROLL
    for (int tile = 0; tile < held; ++tile) {
      WAVEBENCH_UNROLL
      for (int i = 1; i < rows; ++i) held_[tile][i - 1] = held_[tile][i];
      held_[tile][rows - 1] = sums[tile];
    }
    WAVEBENCH_UNROLL
    for (int tile = held; tile < most; ++tile) {
      if (tile < tiles_) waiting(tile, row) = sums[tile];
    }
  }

  __device__ __forceinline__ void get_first(ThreadPoints<T>& points) const {
    WAVEBENCH_UNROLL
    for (int row = 0; row < rows; ++row) set_row(points, row, held_[0][row]);
  }

  /// Drops the first tile, which is number `done`.
  __device__ __forceinline__ void move_up(int done) {
    WAVEBENCH_UNROLL
    for (int row = 0; row < rows; ++row) {
      WAVEBENCH_UNROLL
      for (int tile = 1; tile < held; ++tile) held_[tile - 1][row] = held_[tile][row];
      held_[held - 1][row] = done + held < tiles_ ? waiting(done + held, row) : Vector<T>{};
    }
  }

 private:
  static constexpr int rows = table_rows<T>;
  static constexpr int exchange_vectors = fft_shared_bytes(size, sizeof(T)) / sizeof(Vector<T>);

  __device__ __forceinline__ Vector<T>& waiting(int tile, int row) const {
    return waiting_[((tile - held) * rows + row) * BlockFft<T, size>::threads];
  }

  int tiles_;
  SharedSpan<Vector<T>> waiting_;
  Vector<T> held_[held][rows] = {};
};

template <class T, int size>
static __device__ __forceinline__ void convolve_split(const SplitFftArguments<T, size>& in) {
  using Fft = BlockFft<T, size>;
  using Sums = TileSums<T, size>;
  constexpr int hop = size / 2;
  const int thread = static_cast<int>(threadIdx.x);
  const SplitMask mask = load(in.masks, blockIdx.x / in.mask_blocks);
  const int first_tile = static_cast<int>(blockIdx.x % in.mask_blocks) * in.block_tiles;
  const int tiles = clamp_count(in.tiles - first_tile, in.block_tiles);

  Sums sums(tiles);
  const std::int64_t spectrum = mask.first_spectrum * Fft::table_size + thread;
  const std::int64_t segment = (std::int64_t{mask.first_segment} + first_tile) * Fft::table_size + thread;
  for (int row = 0; row < table_rows<T>; ++row) {
    Vector<T> row_sums[Sums::most] = {};
    sum_parts(row_sums, tiles, mask.parts, in, spectrum + row * Fft::threads, segment + row * Fft::threads);
    sums.put(row, row_sums);
  }

  const Fft fft(in.twiddles);
  for (int tile = 0; tile < tiles; ++tile) {
    ThreadPoints<T> points;
    sums.get_first(points);
    fft.inverse(points);
    // Naming only the valid half lets the compiler leave out the arithmetic for the other.
    Complex<T> valid[fft_radix / 2];
    WAVEBENCH_UNROLL
    for (int i = 0; i < fft_radix / 2; ++i) valid[i] = points[i];
    write_points<Fft::threads>(valid, thread, in.output, mask.row, std::int64_t{first_tile + tile} * hop, hop,
                               in.components, in.gap);
    sums.move_up(tile);
  }
}

}  // namespace wavebench::gpu
