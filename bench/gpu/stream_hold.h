#pragma once

#include <memory>

#include "gpu/device_buffer.h"
#include "gpu/kernels/hold.h"

namespace wavebench::gpu {

/// Holds a stream with a kernel that spins, so that the work queued behind it later runs without waiting for
/// the host. A host that meanwhile waits for the device would never release it, so a hold expires by itself.
class StreamHold {
 public:
  explicit StreamHold(const std::shared_ptr<Runtime>& runtime);

  /// Queues the kernel. The one before must have ended.
  void begin(Stream& stream);
  void release() noexcept { flags().released = 1; }
  /// Whether the last hold ended before its release. Ask once later work on its stream has finished.
  bool has_expired() const { return flags().expired != 0; }

 private:
  volatile HoldFlags& flags() const { return *flags_.data(); }

  PinnedBuffer<HoldFlags> flags_;
  std::int64_t patience_nanoseconds_;
};

}  // namespace wavebench::gpu
