// The engine gpu-cufftdx: the kernels of block_convolution.cuh on the block FFTs of NVIDIA's cuFFTDx.
#include <cufftdx.hpp>

#include "peers/block_convolution.cuh"

namespace wavebench::gpu {
namespace {

template <class T, int points>
struct DxFft {
  using Value = T;
  static constexpr int size = points;
  /// 32 registers of them.
  static constexpr int thread_points = 128 / sizeof(Complex<T>);

  template <bool is_forward>
  using Description =
      decltype(cufftdx::Block() + cufftdx::Size<size>() + cufftdx::Type<cufftdx::fft_type::c2c>() +
                           cufftdx::Direction <
                       is_forward
                   ? cufftdx::fft_direction::forward
                   : cufftdx::fft_direction::inverse >
                         () + cufftdx::Precision<T>() + cufftdx::ElementsPerThread<thread_points>() +
                             cufftdx::FFTsPerBlock<1>() + cufftdx::SM<WAVEBENCH_CUFFTDX_ARCHITECTURE * 10>());

  static constexpr int shared_bytes = Description<true>::shared_memory_size;

  /// cuFFTDx waits at a barrier before it first writes shared memory.
  template <bool is_forward>
  static __device__ __forceinline__ void transform(Complex<T> (&values)[thread_points]) {
    using Fft = Description<is_forward>;
    static_assert(Fft::storage_size == thread_points && Fft::stride * thread_points == size &&
                  Fft::max_threads_per_block == Fft::stride && Fft::shared_memory_size == shared_bytes &&
                  !Fft::requires_workspace);
    typename Fft::value_type held[thread_points];
    WAVEBENCH_UNROLL
    for (int i = 0; i < thread_points; ++i) held[i] = typename Fft::value_type(values[i].re, values[i].im);
    Fft().execute(held, shared_memory<Complex<T>>().data);
    WAVEBENCH_UNROLL
    for (int i = 0; i < thread_points; ++i) values[i] = {held[i].x, held[i].y};
  }
};

}  // namespace

// The largest of each precision has the 1024 threads that a block may have.
WAVEBENCH_BLOCK_KERNELS(cufftdx_1024_f32, DxFft<float, 1024>)
WAVEBENCH_BLOCK_KERNELS(cufftdx_2048_f32, DxFft<float, 2048>)
WAVEBENCH_BLOCK_KERNELS(cufftdx_4096_f32, DxFft<float, 4096>)
WAVEBENCH_BLOCK_KERNELS(cufftdx_8192_f32, DxFft<float, 8192>)
WAVEBENCH_BLOCK_KERNELS(cufftdx_16384_f32, DxFft<float, 16384>)
WAVEBENCH_BLOCK_KERNELS(cufftdx_1024_f64, DxFft<double, 1024>)
WAVEBENCH_BLOCK_KERNELS(cufftdx_2048_f64, DxFft<double, 2048>)
WAVEBENCH_BLOCK_KERNELS(cufftdx_4096_f64, DxFft<double, 4096>)
WAVEBENCH_BLOCK_KERNELS(cufftdx_8192_f64, DxFft<double, 8192>)

namespace {

DeviceEngineInfo cufftdx_engine() {
  DeviceEngineInfo engine = block_convolution_engine(
      "gpu-cufftdx", "CUDA peer: fused overlap-save on the block FFTs of cuFFTDx",
      {cufftdx_1024_f32(), cufftdx_2048_f32(), cufftdx_4096_f32(), cufftdx_8192_f32(), cufftdx_16384_f32(),
       cufftdx_1024_f64(), cufftdx_2048_f64(), cufftdx_4096_f64(), cufftdx_8192_f64()});
  engine.only_on = Device::gpu;
  // cuFFTDx picks its code for one architecture. On another, it would not be at its best.
  engine.plan = [plan_any = engine.plan](const auto& plan) {
    const int architecture = plan.bank.runtime()->properties().architecture;
    if (architecture != WAVEBENCH_CUFFTDX_ARCHITECTURE) {
      throw Unavailable("gpu-cufftdx was built for sm_" + std::to_string(WAVEBENCH_CUFFTDX_ARCHITECTURE) +
                        ": rebuild it with WAVEBENCH_CUDA_ARCHITECTURES=" + std::to_string(architecture));
    }
    return plan_any(plan);
  };
  return engine;
}

const bool registered = register_device_engine(cufftdx_engine());

}  // namespace
}  // namespace wavebench::gpu
