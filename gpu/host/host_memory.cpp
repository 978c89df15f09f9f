#include "gpu/host/host_memory.h"

#include <link.h>

#include <cstring>
#include <iterator>
#include <span>
#include <string>
#include <utility>

#include "core/error.h"

namespace wavebench::gpu::host {
namespace {

constexpr std::int64_t alignment = 256;  // As cudaMalloc's.

/// Never destroyed, since a user's static object may free memory as the program ends.
HostMemory& process_memory() {
  static auto* const memory = new HostMemory;
  return *memory;
}

}  // namespace

Region constants_around(std::uintptr_t address) {
  Region found{.begin = address, .name = "a constant"};
  dl_iterate_phdr(
      [](dl_phdr_info* image, std::size_t /*size*/, void* data) {
        Region& region = *static_cast<Region*>(data);
        for (const auto& segment : std::span(image->dlpi_phdr, image->dlpi_phnum)) {
          const std::uintptr_t begin = image->dlpi_addr + segment.p_vaddr;
          const bool is_constant =
              segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0);
          if (!is_constant || region.begin - begin >= segment.p_memsz) continue;
          region.begin = begin;
          region.bytes = segment.p_memsz;
          return 1;
        }
        return 0;
      },
      &found);
  return found;
}

HostMemory::Lock::Lock() : memory_(process_memory()), lock_(memory_.mutex_) {}

void* HostMemory::allocate(Memory kind, std::int64_t bytes, const Budget& budget) {
  const bool on_device = kind == Memory::device;
  if (on_device && bytes > *budget) {
    throw Unavailable("the host layer's device has " + std::to_string(*budget) + " bytes free, and " +
                      std::to_string(bytes) + " are needed");
  }
  Buffer<std::byte> storage(bytes + alignment + std::int64_t{2 * margin});
  std::byte* memory = storage.data() + margin + -reinterpret_cast<std::uintptr_t>(storage.data()) % alignment;
  std::memset(memory, poison_byte, static_cast<std::size_t>(bytes));
  const auto begin = reinterpret_cast<std::uintptr_t>(memory);
  Region region{on_device ? Region::Kind::device : Region::Kind::pinned, begin,
                static_cast<std::size_t>(bytes), on_device ? "global memory" : "pinned memory"};
  allocations_.emplace(begin,
                       Allocation{std::move(region), std::move(storage), on_device ? budget : nullptr});
  if (on_device) *budget -= bytes;
  return memory;
}

bool HostMemory::release(void* memory) noexcept {
  const auto entry = allocations_.find(reinterpret_cast<std::uintptr_t>(memory));
  if (entry == allocations_.end() || entry->second.storage.size() == 0) return false;
  if (const Budget& budget = entry->second.budget) {
    *budget += static_cast<std::int64_t>(entry->second.region.bytes);
  }
  allocations_.erase(entry);
  return true;
}

void HostMemory::add_variable(Region variable) {
  const std::uintptr_t begin = variable.begin;
  allocations_.emplace(begin, Allocation{std::move(variable)});
}

Region* HostMemory::near(std::uintptr_t address) {
  Region* nearest = nullptr;
  std::size_t distance = margin;
  const auto consider = [&](Region& region) {
    if (region.distance_to(address) >= distance) return;
    nearest = &region;
    distance = region.distance_to(address);
  };
  const auto after = allocations_.upper_bound(address);
  if (after != allocations_.begin()) consider(std::prev(after)->second.region);
  if (after != allocations_.end()) consider(after->second.region);
  return nearest;
}

bool HostMemory::holds(Memory kind, const void* address, std::int64_t bytes) {
  const auto begin = reinterpret_cast<std::uintptr_t>(address);
  const Region* region = near(begin);
  return region != nullptr && region->holds(begin, static_cast<std::size_t>(bytes)) &&
         (region->kind == Region::Kind::pinned) == (kind == Memory::pinned);
}

void HostMemory::require(Memory kind, const void* address, std::int64_t bytes) {
  if (holds(kind, address, bytes)) return;
  throw Error("a stream was given " + std::to_string(bytes) + " bytes that do not lie in one allocation of " +
              (kind == Memory::device ? "device" : "pinned") + " memory");
}

}  // namespace wavebench::gpu::host
