// What a running kernel asks of the host layer. The headers in gpu/host/cuda/ build CUDA's own names on it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace wavebench::gpu::host {

/// Suspends the running thread until its block has come to the barrier on that line.
struct BlockVotes {
  int threads = 0;
  int in_favour = 0;
};
BlockVotes block_barrier(int line, bool vote = false);

/// Each suspends the running thread until the lanes in `mask` have made the same call.
void warp_barrier(int line, unsigned mask);
/// Returns the `bits` of lane `source`, or poison if it took no part.
std::uint64_t warp_shuffle(int line, unsigned mask, std::uint64_t bits, int source);
/// Returns the lanes that gave these same bits, and all the lanes that took part.
struct WarpMatch {
  unsigned same = 0;
  unsigned all = 0;
};
WarpMatch warp_match(int line, unsigned mask, std::uint64_t bits);
/// The lanes that come to this call together.
unsigned active_lanes(int line);
int own_lane();

/// Says whether the running thread's accesses are atomic from now on.
void set_atomic(bool is_atomic);
/// Lets other blocks of this launch use what the running block writes.
void fence_block();

/// The running block's dynamic shared memory.
struct DynamicShared {
  std::byte* data = nullptr;
  int bytes = 0;
};
DynamicShared dynamic_shared();

/// Each ends the launch if the bytes are out of bounds, or another thread's access races with this one.
void check_read(const void* address, std::size_t bytes);
void check_write(const void* address, std::size_t bytes);

/// Each ends the launch, whose stream then throws.
[[noreturn]] void fail_overrun(const char* memory, std::int64_t index, std::int64_t size);
[[noreturn]] void fail_alignment(std::size_t alignment);
[[noreturn]] void fail_trap();

}  // namespace wavebench::gpu::host
