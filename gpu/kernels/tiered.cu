// A block owns a tile of outputs. A thread owns thread_samples consecutive ones, whose sums stay in registers
// while a window of samples slides past them. Results go back through shared memory, so that stores coalesce
// whatever the output's alignment.
#include "gpu/kernels/tiered.h"

#include "gpu/kernels/signal_reader.cuh"

namespace wavebench::gpu {
namespace {

template <class T>
class Tile {
  using Shape = TieredShape<T>;
  static constexpr int width = Vector<T>::size;
  /// A thread's outputs, moved along by up to a vector of taps, touch one vector more.
  static constexpr int window_vectors = Shape::thread_vectors + 1;

 public:
  using Sums = T[Shape::thread_samples];

  __device__ __forceinline__ Tile(const OutputRows<T>& output, int components, unsigned tile)
      : output_(output),
        components_(components),
        thread_(static_cast<int>(threadIdx.x)),
        column_(std::int64_t{tile} * Shape::tile_samples),
        count_(clamp_count(output.count - column_, Shape::tile_samples)),
        samples_(shared_memory<T>().first(Shape::staged_samples)),
        taps_(shared_memory<T>().from(Shape::staged_samples).first(components * tier_taps)),
        results_(shared_memory<T>().from(Shape::staged_samples + components * tier_taps)) {}

  /// Stages the tile's samples, moved by `shift`, and `halo` vectors after them.
  __device__ __forceinline__ void stage_samples(const SignalWindow<T>& signal, std::int64_t shift, int halo) {
    const SignalReader<T> reader(signal, output_.begin + column_ + shift);
    const int busy_threads = (count_ + Shape::thread_samples - 1) / Shape::thread_samples;
    const int size = busy_threads * Shape::thread_samples + halo * width;
    // Loads go out in batches, so that their latencies overlap.
    constexpr int batch = 8;
    for (int first = thread_; first < size; first += batch * Shape::threads) {
      T loaded[batch];
      WAVEBENCH_UNROLL
      for (int i = 0; i < batch; ++i) loaded[i] = reader[first + i * Shape::threads];
      WAVEBENCH_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (first + i * Shape::threads < size) samples_[first + i * Shape::threads] = loaded[i];
      }
    }
  }

  __device__ __forceinline__ void stage_taps(DeviceSpan<const Vector<T>> taps, int vectors) {
    for (int i = thread_; i < vectors; i += Shape::threads) vectors_of(taps_)[i] = load(taps, i);
  }

  /// Adds the products of `steps` vectors of staged taps and the staged samples, each from that vector on.
  __device__ __forceinline__ void accumulate(Sums& sums, int first_tap, int first_sample, int steps) const {
    if (thread_ * Shape::thread_samples >= count_) return;
    auto taps = vectors_of(taps_).from(first_tap);
    auto samples = vectors_of(samples_).from(first_sample + thread_ * Shape::thread_vectors);
    Vector<T> window[window_vectors];
    WAVEBENCH_UNROLL
    for (int i = 0; i < Shape::thread_vectors; ++i) window[i] = samples[i];

    // The window is a ring. A whole turn is unrolled, so that no sample has to move between registers.
    for (; steps >= window_vectors; steps -= window_vectors) {
      WAVEBENCH_UNROLL
      for (int i = 0; i < window_vectors; ++i) step(sums, window, i, taps, samples);
      taps = taps.from(window_vectors);
      samples = samples.from(window_vectors);
    }
    WAVEBENCH_UNROLL
    for (int i = 0; i < window_vectors - 1; ++i) {
      if (i >= steps) break;
      step(sums, window, i, taps, samples);
    }
  }

  __device__ __forceinline__ void keep(const Sums& sums, int component) {
    const auto results = vectors_of(results_.from(component * Shape::result_stride));
    WAVEBENCH_UNROLL
    for (int i = 0; i < Shape::thread_vectors; ++i) {
      Vector<T> vector;
      WAVEBENCH_UNROLL
      for (int j = 0; j < width; ++j) vector.values[j] = sums[i * width + j];
      results[thread_ * Shape::thread_vectors + i] = vector;
    }
  }

  /// Writes the kept results to a row, or adds them to it.
  __device__ __forceinline__ void write(std::int64_t row, bool add) const {
    DeviceSpan<T> values = output_.values.from(row * output_.stride + column_ * components_ + thread_);
    const int shift = components_ - 1;
    // A block has an even number of threads, so a thread keeps to one component.
    SharedSpan<T> results = results_.from((thread_ & shift) * Shape::result_stride + (thread_ >> shift));
    const int result_step = Shape::threads >> shift;
    // A tile is a whole number of batches, so that only the stores need a guard.
    constexpr int batch = Shape::thread_vectors;
    constexpr int batch_values = batch * Shape::threads;
    for (int left = count_ * components_ - thread_; left > 0; left -= batch_values) {
      T sums[batch];
      WAVEBENCH_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int index = i * Shape::threads;
        sums[i] = results[i * result_step];
        if (add && index < left) sums[i] += load(values, index);
      }
      WAVEBENCH_UNROLL
      for (int i = 0; i < batch; ++i) {
        const int index = i * Shape::threads;
        if (index < left) store_streaming(values, index, sums[i]);
      }
      values = values.from(batch_values);
      results = results.from(batch * result_step);
    }
  }

 private:
  using Vectors = SharedSpan<Vector<T>>;

  static __device__ __forceinline__ Vectors vectors_of(SharedSpan<T> span) {
    return span.template as<Vector<T>>();
  }

  static __device__ __forceinline__ void step(Sums& sums, Vector<T> (&window)[window_vectors], int turn,
                                              Vectors taps, Vectors samples) {
    window[(turn + Shape::thread_vectors) % window_vectors] = samples[turn + Shape::thread_vectors];
    const Vector<T> tap = taps[turn];
    WAVEBENCH_UNROLL
    for (int j = 0; j < width; ++j) {
      WAVEBENCH_UNROLL
      for (int i = 0; i < Shape::thread_samples; ++i) {
        sums[i] += tap.values[j] * window[(turn + (i + j) / width) % window_vectors].values[(i + j) % width];
      }
    }
  }

  OutputRows<T> output_;
  int components_;
  int thread_;
  std::int64_t column_;
  int count_;
  SharedSpan<T> samples_;
  SharedSpan<T> taps_;
  SharedSpan<T> results_;
};

/// A block stages its tile once, and applies a group of centres to it.
template <class T>
__device__ __forceinline__ void apply_centres(const CentreArguments<T>& in) {
  const CentreGroup group = load(in.groups, blockIdx.x / in.tiles);
  Tile<T> tile(in.output, in.components, blockIdx.x % in.tiles);
  tile.stage_samples(in.signal, -group.reach * Vector<T>::size, group.halo);
  for (int i = 0; i < group.count; ++i) {
    const Centre centre = load(in.centres, group.first + i);
    tile.stage_taps(in.taps.from(centre.first), centre.size * in.components);
    __syncthreads();
    for (int component = 0; component < in.components; ++component) {
      typename Tile<T>::Sums sums = {};
      tile.accumulate(sums, component * centre.size, group.reach - centre.reach, centre.size);
      tile.keep(sums, component);
    }
    __syncthreads();
    tile.write(centre.row, false);
  }
}

/// A block applies every sidelobe of one mask, each to a shifted tile, and adds their sum to the centre's.
template <class T>
__device__ __forceinline__ void apply_sidelobes(const SidelobeArguments<T>& in) {
  constexpr int lobe_vectors = sidelobe_taps / Vector<T>::size;
  const LargeMask mask = load(in.masks, blockIdx.x / in.tiles);
  const int pairs = static_cast<int>(mask.length / tier_taps);
  const int centre_taps = static_cast<int>(mask.length % tier_taps);
  Tile<T> tile(in.output, in.components, blockIdx.x % in.tiles);
  DeviceSpan<const Vector<T>> taps = in.taps.from(mask.first);
  for (int component = 0; component < in.components; ++component) {
    typename Tile<T>::Sums sums = {};
    for (int lobe = 0; lobe < 2 * pairs; ++lobe, taps = taps.from(lobe_vectors)) {
      const std::int64_t first_tap = std::int64_t{lobe} * sidelobe_taps + (lobe < pairs ? 0 : centre_taps);
      tile.stage_samples(in.signal, first_tap - mask.length / 2, lobe_vectors);
      tile.stage_taps(taps, lobe_vectors);
      __syncthreads();
      tile.accumulate(sums, 0, 0, lobe_vectors);
      __syncthreads();
    }
    tile.keep(sums, component);
  }
  __syncthreads();
  tile.write(mask.row, centre_taps != 0);
}

// Five blocks leave a thread 102 registers, and give each scheduler five warps to hide staging with.
[[maybe_unused]] constexpr int min_blocks = 5;
constexpr int threads = TieredShape<float>::threads;

}  // namespace

WAVEBENCH_KERNEL(tiered_centres_f32, apply_centres, threads, min_blocks, CentreArguments<float>)
WAVEBENCH_KERNEL(tiered_centres_f64, apply_centres, threads, min_blocks, CentreArguments<double>)
WAVEBENCH_KERNEL(tiered_sidelobes_f32, apply_sidelobes, threads, min_blocks, SidelobeArguments<float>)
WAVEBENCH_KERNEL(tiered_sidelobes_f64, apply_sidelobes, threads, min_blocks, SidelobeArguments<double>)

KernelList tiered_kernels(ThisBuild) {
  return {tiered_centres_f32(), tiered_centres_f64(), tiered_sidelobes_f32(), tiered_sidelobes_f64()};
}

}  // namespace wavebench::gpu
