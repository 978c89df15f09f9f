#include "bench/gpu/stream_hold.h"

namespace wavebench::gpu {
namespace {

// Far longer than it takes to fill CUDA's launch queue, and shorter than the two seconds or more after which
// a GPU that drives a display ends a kernel.
constexpr std::int64_t gpu_patience_nanoseconds = 1'000'000'000;

}  // namespace

// The host layer runs a kernel only while the host waits, so no release can come once it has begun.
StreamHold::StreamHold(const std::shared_ptr<Runtime>& runtime)
    : flags_(runtime, 1),
      patience_nanoseconds_(runtime->properties().is_host ? 0 : gpu_patience_nanoseconds) {
  flags().expired = 0;
}

// Under unified addressing, which every 64-bit CUDA has, pinned memory is mapped at the same address.
void StreamHold::begin(Stream& stream) {
  flags().released = 0;
  flags().expired = 0;
  stream.launch({}, HoldArguments{flags_.data(), patience_nanoseconds_});
}

}  // namespace wavebench::gpu
