// What bench_gpu times: a filter's kernels, the making of a bank, and the device's limits, against which
// those are read.
#pragma once

#include <cstdint>
#include <memory>

#include "bench/convolution/workloads.h"
#include "bench/gpu/device_timer.h"
#include "gpu/device_bank.h"
#include "gpu/device_filter.h"

namespace wavebench::gpu {

/// Times all the kernels of a filter's run, with the signal and the whole output on the device. Its bytes are
/// the least that it must move: the signal, the taps and the output, once each. `is_direct` adds the rate of
/// the direct sum's arithmetic.
template <Real T>
std::unique_ptr<Measurement> measure_kernels(std::unique_ptr<DeviceFilter<T>> filter, const MaskBank& bank,
                                             const Workload& workload, Cache cache, bool is_direct);

/// Times the kernels that make a bank on the device, for a specification that can_check_bank accepts.
std::unique_ptr<Measurement> measure_generation(const std::shared_ptr<Runtime>& runtime, const MaskSpec& spec,
                                                Precision precision, BankLayout layout);

/// Filling that much device memory, with L2 flushed first, as it is for the kernels that write an output.
std::unique_ptr<Measurement> measure_device_write(const std::shared_ptr<Runtime>& runtime,
                                                  std::int64_t bytes);

/// A copy that is too large for L2. The host's side is pinned.
std::unique_ptr<Measurement> measure_copy(const std::shared_ptr<Runtime>& runtime, Copy direction);

std::unique_ptr<Measurement> measure_device_fma(const std::shared_ptr<Runtime>& runtime, Precision precision);

}  // namespace wavebench::gpu
