// What a device can do at best, against which the engines are read.
#pragma once

#include <cstdint>
#include <memory>

#include "bench/harness/case.h"
#include "gpu/runtime.h"

namespace wavebench::gpu {

/// Filling that much device memory, with L2 flushed first, as it is for the kernels that write an output.
std::unique_ptr<Measurement> measure_device_write(const std::shared_ptr<Runtime>& runtime,
                                                  std::int64_t bytes);

/// A copy that is too large for L2. The host's side is pinned.
std::unique_ptr<Measurement> measure_copy(const std::shared_ptr<Runtime>& runtime, Copy direction);

std::unique_ptr<Measurement> measure_device_fma(const std::shared_ptr<Runtime>& runtime, Precision precision);

}  // namespace wavebench::gpu
