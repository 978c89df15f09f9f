#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "core/buffer.h"
#include "gpu/host/region.h"
#include "gpu/runtime.h"

namespace wavebench::gpu::host {

/// The host layer's device and pinned memory. As on a GPU, it belongs to the process, so what one engine
/// allocates stays good for the next.
class HostMemory {
 public:
  /// Unused bytes on both sides of an allocation, so that an overrun does not land in another.
  static constexpr std::size_t margin = std::size_t{32} << 10;

  /// A runtime's count of free bytes, which may outlive it.
  using Budget = std::shared_ptr<std::int64_t>;

  /// Sole use of the memory for as long as it lives. A launch holds one, so only one kernel runs at a time.
  class Lock {
   public:
    Lock();
    HostMemory* operator->() const { return &memory_; }
    HostMemory& operator*() const { return memory_; }

   private:
    HostMemory& memory_;
    std::scoped_lock<std::recursive_mutex> lock_;
  };

  void* allocate(Memory kind, std::int64_t bytes, const Budget& budget);
  /// Returns whether that was the start of an allocation.
  bool release(void* memory) noexcept;
  void add_variable(Region variable);

  /// The region nearest to the address, if that is within `margin`.
  Region* near(std::uintptr_t address);
  /// Whether the bytes lie within one allocation of that kind. A variable counts as device memory.
  bool holds(Memory kind, const void* address, std::int64_t bytes);
  /// Throws Error unless they do.
  void require(Memory kind, const void* address, std::int64_t bytes);

  /// The time in the stamps. It runs on from one launch to the next, so that old stamps need no clearing.
  std::uint64_t clock = 0;

 private:
  struct Allocation {
    Region region;
    Buffer<std::byte> storage{};
    Budget budget{};
  };

  std::recursive_mutex mutex_;
  std::map<std::uintptr_t, Allocation> allocations_;
};

/// The program's constants around that address, such as a table or a string. Empty if it is not among them.
Region constants_around(std::uintptr_t address);

}  // namespace wavebench::gpu::host
