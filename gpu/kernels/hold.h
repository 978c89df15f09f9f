#pragma once

#include <cstdint>

namespace wavebench::gpu {

/// In pinned memory, which the host and the device both address while a kernel runs.
struct HoldFlags {
  int released;  ///< Set by the host.
  int expired;   ///< Set by the kernel, if it stopped waiting.
};

/// For one thread, which waits until it is released or its patience ends.
struct HoldArguments {
  volatile HoldFlags* flags;
  std::int64_t patience_nanoseconds;
};

inline constexpr const char* hold_kernel_name = "timer_hold";

}  // namespace wavebench::gpu
