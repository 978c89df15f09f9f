// What FilterBank does, for signals and an output that are already on the device.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "core/filter_bank.h"
#include "gpu/device_buffer.h"
#include "gpu/device_filter.h"

namespace wavebench::gpu {

/// Planned once and run many times, by one thread at a time.
template <Real T>
class DeviceFilterBank {
 public:
  /// `engine` is one of device_engines(). The plan's options choose the device.
  DeviceFilterBank(std::string_view engine, const BatchPlan& batch, EdgeRule rule);

  const std::shared_ptr<Runtime>& runtime() const { return runtime_; }

  /// Both are device memory. The work follows what is queued on CUDA's legacy default stream, and is done on
  /// return. Samples must be finite, which is not checked.
  void run(std::span<const T> input, const BatchOutput<T>& output, const BetweenPieces& between);

 private:
  void enqueue(DeviceSpan<const T> signal, SampleRange columns, T* rows, std::int64_t row_stride);

  PaddedBatch batch_;
  std::shared_ptr<Runtime> runtime_;
  std::unique_ptr<Stream> stream_;
  std::unique_ptr<DeviceFilter<T>> filter_;
  DeviceBuffer<T> padded_;        ///< One signal, unless the rule is zeros.
  DeviceBuffer<T> coefficients_;  ///< Those of one piece, unless all are kept.
};

}  // namespace wavebench::gpu
