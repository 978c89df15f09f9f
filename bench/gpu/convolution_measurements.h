#pragma once

#include <memory>

#include "bench/convolution/workloads.h"
#include "bench/gpu/device_timer.h"
#include "bench/harness/case.h"
#include "gpu/device_filter.h"

namespace wavebench::gpu {

/// Times all the kernels of a filter's run, with the signal and the whole output on the device. `is_direct`
/// adds the rate of the direct sum's arithmetic.
template <Real T>
std::unique_ptr<Measurement> measure_kernels(std::unique_ptr<DeviceFilter<T>> filter, const MaskBank& bank,
                                             const Workload& workload, Cache cache, bool is_direct);

}  // namespace wavebench::gpu
