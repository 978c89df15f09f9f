// Keeps a stream busy while the host queues work behind it. One thread polls a flag in the host's memory.
#include "gpu/kernels/hold.h"

#include "gpu/kernels/dialect.cuh"

namespace wavebench::gpu {
namespace {

__device__ __forceinline__ void wait_for_release(const HoldArguments& in) {
  const std::int64_t start = device_nanoseconds();
  while (in.flags->released == 0) {
    if (device_nanoseconds() - start >= in.patience_nanoseconds) {
      in.flags->expired = 1;
      return;
    }
  }
}

}  // namespace

WAVEBENCH_KERNEL(timer_hold, wait_for_release, warp_threads, 1, HoldArguments)

KernelList hold_kernels(ThisBuild) { return {timer_hold()}; }

}  // namespace wavebench::gpu
