// The base of a device engine that launches kernels of its own. docs/adding-an-engine.md shows one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "gpu/device_registry.h"

namespace wavebench::gpu {

/// One run. Every pointer is to device memory. For each mask m, and each n
/// below `count`:
///
///     length = offsets[m + 1] - offsets[m]
///     output[m * row_stride + n * components + c] = sum over k below length of
///         taps[(offsets[m] + k) * components + c] * signal[begin + n + (length - 1) / 2 - k]
///
/// A sample outside 0..samples-1 counts as zero, and must not be read.
template <Real T>
struct DeviceJob {
  const T* signal;
  std::int64_t samples;
  std::int64_t begin;
  std::int64_t count;  ///< At least 1, and at most the plan's `samples`.

  const T* taps;
  const std::int64_t* offsets;  ///< Where each mask starts, in taps, and then where the last ends.
  std::int64_t masks;
  int components;  ///< 1, or 2 for complex masks, whose taps and outputs are a real and an imaginary part.

  T* output;
  std::int64_t row_stride;

  CUstream_st* stream;  ///< The cudaStream_t to queue the work in.
};

/// Plans in its constructor, and is run many times. It keeps the bank on the device.
template <Real T>
class DeviceEngineOf : public DeviceFilter<T> {
 public:
  explicit DeviceEngineOf(const DevicePlan<T>& plan);

  /// The masks, in host memory.
  const MaskBank& bank() const { return bank_; }
  /// A setting that the engine declared. Throws InputError for any other name.
  std::int64_t setting(const std::string& name) const;

  /// Queues the work, which must overwrite the rows. It need not wait.
  virtual void compute(const DeviceJob<T>& job) = 0;

 private:
  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) final;
  void launch_piece(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream);

  std::int64_t most_samples_;
  MaskBank bank_;
  Settings settings_;
  DeviceBank<T> taps_;
  DeviceBuffer<std::int64_t> offsets_;
};

/// A DeviceEngineInfo::plan for a class template whose instances derive from DeviceEngineOf<T>.
template <template <class> class Implementation>
struct PlanOnDevice {
  template <Real T>
  std::unique_ptr<DeviceFilter<T>> operator()(const DevicePlan<T>& plan) const {
    return std::make_unique<Implementation<T>>(plan);
  }
};
template <template <class> class Implementation>
inline constexpr PlanOnDevice<Implementation> plan_on_device{};

/// What the launches in gpu/cuda_engine.h know of the compute() that they are in.
struct Computing {
  struct Array {
    const char* name;
    const void* data;
    std::size_t bytes;
  };

  Stream& stream;
  /// The job's. They may be parts of larger allocations, and the host layer holds kernels to the parts.
  std::array<Array, 4> arrays;

  /// The calling thread's, or null.
  static const Computing* current();
};

/// Throws Unavailable if a launch asks for more shared memory than `most_bytes`.
void require_shared_memory(const std::string& kernel, std::size_t bytes, std::size_t most_bytes);

}  // namespace wavebench::gpu
