#pragma once

#include <cstdint>

namespace wavebench::gpu::cuda {

/// Runtime::is_pinned, on the current device.
bool in_one_pinned_allocation(const void* memory, std::int64_t bytes);

}  // namespace wavebench::gpu::cuda
