// A transform by one block, in three passes of radix 16, 16 and size / 256, with 16 points in each thread's
// registers. In time, thread t holds points t, t + threads, ... The spectrum stays in the scrambled order
// that the forward passes leave, and the inverse runs them backwards: a product needs no reordering.
#pragma once

#include "gpu/kernels/butterfly.cuh"
#include "gpu/kernels/fused_fft.h"

namespace wavebench::gpu {

template <class T>
using ThreadPoints = Complex<T>[fft_radix];

/// The vectors that a thread has in a table.
template <class T>
inline constexpr int table_rows = 2 * fft_radix / Vector<T>::size;

template <class T>
static __device__ __forceinline__ void set_row(ThreadPoints<T>& points, int row, const Vector<T>& vector) {
  constexpr int row_points = Vector<T>::size / 2;
  WAVEBENCH_UNROLL
  for (int i = 0; i < row_points; ++i) {
    points[row * row_points + i] = {vector.values[2 * i], vector.values[2 * i + 1]};
  }
}

/// `column` is a table from the thread's own column on.
template <int columns, class T>
static __device__ __forceinline__ void read_table(ThreadPoints<T>& points,
                                                  DeviceSpan<const Vector<T>> column) {
  WAVEBENCH_UNROLL
  for (int row = 0; row < table_rows<T>; ++row)
    set_row(points, row, load(column, row * std::int64_t{columns}));
}

template <int columns, class T>
static __device__ __forceinline__ void write_table(const ThreadPoints<T>& points,
                                                   DeviceSpan<Vector<T>> column) {
  constexpr int row_points = Vector<T>::size / 2;
  WAVEBENCH_UNROLL
  for (int row = 0; row < table_rows<T>; ++row) {
    Vector<T> vector;
    WAVEBENCH_UNROLL
    for (int i = 0; i < row_points; ++i) {
      vector.values[2 * i] = points[row * row_points + i].re;
      vector.values[2 * i + 1] = points[row * row_points + i].im;
    }
    store(column, row * std::int64_t{columns}, vector);
  }
}

template <class T, int size>
class BlockFft {
 public:
  static constexpr int threads = size / fft_radix;
  /// The vectors in a table with a column for each thread.
  static constexpr int table_size = table_rows<T> * threads;

  __device__ __forceinline__ explicit BlockFft(Twiddles<T> twiddles)
      : thread_(static_cast<int>(threadIdx.x)),
        outer_twiddles_(twiddles.from(thread_)),
        middle_twiddles_(twiddles.from(table_size + thread_ % last_radix)),
        outer_(slots(thread_)),
        middle_(slots(thread_ / last_radix * threads + thread_ % last_radix)),
        inner_(slots(thread_ * fft_radix)) {}

  // A pass writes to the slots that it read, so each exchange needs one barrier. The threads that exchange
  // between the last two passes are neighbours in one warp. The first barrier waits for the last transform.
  __device__ __forceinline__ void forward(ThreadPoints<T>& points) const {
    dft16<-1>(points);
    ThreadPoints<T> factors;
    read_table<threads, T>(factors, outer_twiddles_);
    turn<-1>(points, factors);
    __syncthreads();
    put<threads>(points, outer_);
    __syncthreads();
    get<last_radix>(points, middle_);
    dft16<-1>(points);
    read_table<last_radix, T>(factors, middle_twiddles_);
    turn<-1>(points, factors);
    put<last_radix>(points, middle_);
    __syncwarp();
    get<1>(points, inner_);
    last_pass<-1>(points);
  }

  __device__ __forceinline__ void inverse(ThreadPoints<T>& points) const {
    last_pass<1>(points);
    __syncthreads();
    put<1>(points, inner_);
    // The compiler moves no load across a barrier. Asked for here, twiddles arrive while the threads wait.
    ThreadPoints<T> factors;
    read_table<last_radix, T>(factors, middle_twiddles_);
    __syncwarp();
    get<last_radix>(points, middle_);
    turn<1>(points, factors);
    dft16<1>(points);
    put<last_radix>(points, middle_);
    read_table<threads, T>(factors, outer_twiddles_);
    __syncthreads();
    get<threads>(points, outer_);
    turn<1>(points, factors);
    dft16<1>(points);
  }

 private:
  using Slots = SharedSpan<Complex<T>>;
  static constexpr int last_radix = threads / fft_radix;
  static_assert(last_radix == 4 || last_radix == 16);

  /// A thread's points never carry into the next 16 when its first is added, so their paddings add up.
  static __device__ __forceinline__ int padded(int point) { return point + point / fft_radix; }
  static __device__ __forceinline__ Slots slots(int first) {
    return shared_memory<Complex<T>>().from(padded(first));
  }

  template <int step>
  static __device__ __forceinline__ void put(const ThreadPoints<T>& points, Slots to) {
    WAVEBENCH_UNROLL
    for (int i = 0; i < fft_radix; ++i) to[padded(i * step)] = points[i];
  }

  template <int step>
  static __device__ __forceinline__ void get(ThreadPoints<T>& points, Slots from) {
    WAVEBENCH_UNROLL
    for (int i = 0; i < fft_radix; ++i) points[i] = from[padded(i * step)];
  }

  template <int sign>
  static __device__ __forceinline__ void turn(ThreadPoints<T>& points, const ThreadPoints<T>& factors) {
    WAVEBENCH_UNROLL
    for (int i = 1; i < fft_radix; ++i) points[i] = turned<-sign>(points[i], factors[i].re, factors[i].im);
  }

  template <int sign>
  static __device__ __forceinline__ void last_pass(ThreadPoints<T>& points) {
    if constexpr (last_radix == 16) {
      dft16<sign>(points);
    } else {
      dft4_rows<sign>(points);
    }
  }

  int thread_;
  Twiddles<T> outer_twiddles_;
  Twiddles<T> middle_twiddles_;
  Slots outer_;
  Slots middle_;
  Slots inner_;
};

}  // namespace wavebench::gpu
