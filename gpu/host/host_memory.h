#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "core/buffer.h"
#include "gpu/host/thread_state.h"
#include "gpu/runtime.h"

namespace wavebench::gpu::host {

/// Fills fresh memory. It makes a NaN in both precisions, and an index of -1.
inline constexpr int poison_byte = 0xff;

/// The host layer's device and pinned memory.
class HostMemory {
 public:
  explicit HostMemory(std::int64_t device_bytes) : free_bytes_(device_bytes) {}

  std::int64_t free_bytes() const { return free_bytes_; }
  void* allocate(Memory kind, std::int64_t bytes);
  void release(void* memory) noexcept;

  bool holds(Memory kind, const void* address, std::int64_t bytes) {
    return find(kind, address, bytes) != nullptr;
  }
  /// Throws Error unless the bytes lie within one allocation of that kind.
  void require(Memory kind, const void* address, std::int64_t bytes);

  /// The map of the device allocation that holds the bytes. It is empty if there is none.
  WriterMap writer_map(const void* address, std::size_t bytes);
  /// The first of `blocks` numbers, all above any in a writer map.
  std::uint32_t number_writers(std::int64_t blocks);

 private:
  struct Allocation {
    Memory kind;
    std::int64_t bytes;
    Buffer<std::byte> storage;
    Buffer<std::uint32_t> writers;
  };

  /// The allocation that holds the bytes, with its address, or null.
  std::pair<const std::uintptr_t, Allocation>* find(Memory kind, const void* address, std::int64_t bytes);

  std::map<std::uintptr_t, Allocation> allocations_;
  std::int64_t free_bytes_;
  std::uint32_t next_writer_ = 1;
};

}  // namespace wavebench::gpu::host
