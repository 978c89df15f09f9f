// The engine `plain-block`: the peer's kernels, with a textbook FFT in place of cuFFTDx.
#include <cmath>
#include <numbers>

#include "peers/block_convolution.cuh"

namespace wavebench::gpu {
namespace {

/// Thread 0 does the whole transform, in double precision. It is for the host layer alone.
template <class T, int points, int points_of_thread>
struct PlainFft {
  using Value = T;
  static constexpr int size = points;
  static constexpr int thread_points = points_of_thread;
  static constexpr int shared_bytes = size * sizeof(Complex<double>);

  template <bool is_forward>
  static void transform(Complex<T> (&values)[thread_points]) {
    const auto shared = shared_memory<Complex<double>>();
    const auto point = [](int i) { return static_cast<int>(threadIdx.x) + i * (size / thread_points); };
    __syncthreads();
    for (int i = 0; i < thread_points; ++i) shared[reversed(point(i))] = {values[i].re, values[i].im};
    __syncthreads();
    for (int half = 1; half < size && threadIdx.x == 0; half *= 2) {
      for (int k = 0; k < half; ++k) {
        const double angle = (is_forward ? -1 : 1) * std::numbers::pi * k / half;
        const Complex<double> twiddle{std::cos(angle), std::sin(angle)};
        for (int i = k; i < size; i += 2 * half) {
          const Complex<double> a = shared[i];
          const Complex<double> b = shared[i + half] * twiddle;
          shared[i] = {a.re + b.re, a.im + b.im};
          shared[i + half] = {a.re - b.re, a.im - b.im};
        }
      }
    }
    __syncthreads();
    for (int i = 0; i < thread_points; ++i) {
      values[i] = {static_cast<T>(shared[point(i)].re), static_cast<T>(shared[point(i)].im)};
    }
  }

  static int reversed(int index) {
    int result = 0;
    for (int bit = 1; bit < size; bit *= 2) result = 2 * result + ((index & bit) != 0 ? 1 : 0);
    return result;
  }
};

}  // namespace

WAVEBENCH_BLOCK_KERNELS(plain_256_f32, PlainFft<float, 256, 4>)
WAVEBENCH_BLOCK_KERNELS(plain_512_f32, PlainFft<float, 512, 4>)
// With 1024 threads, the tile's spectrum waits in shared memory.
WAVEBENCH_BLOCK_KERNELS(plain_2048_f32, PlainFft<float, 2048, 2>)
WAVEBENCH_BLOCK_KERNELS(plain_512_f64, PlainFft<double, 512, 4>)

const bool plain_block_registered = register_device_engine(block_convolution_engine(
    "plain-block", "", {plain_256_f32(), plain_512_f32(), plain_2048_f32(), plain_512_f64()}));

}  // namespace wavebench::gpu
