#include "gpu/host/runtime_calls.h"

#include <cstring>
#include <limits>

#include "core/error.h"
#include "gpu/device_engine.h"
#include "gpu/host/host_device.h"
#include "gpu/host/module_map.h"

namespace wavebench::gpu::host {
namespace {

// CUDA's limits, for every compute capability since 3.0.
constexpr Extent largest_grid{max_grid_blocks, 65535, 65535};
constexpr Extent largest_block{max_block_threads, max_block_threads, 64};

// Not a string, which would be gone when a user's static objects are destroyed.
constinit thread_local std::array<char, 512> failure_text{};

void keep_failure(const std::string& reason) {
  std::strncpy(failure_text.data(), reason.c_str(), failure_text.size() - 1);
}

/// Being inlined, it knows where the user's code made the call.
template <class Call>
[[gnu::always_inline]] inline bool as_cuda_call(const Call& call) {
  try {
    call();
    return true;
  } catch (const InputError& mistake) {
    const HostMemory::Lock lock;
    keep_failure("a CUDA call" + at_source_line(__builtin_return_address(0)) + " failed: " + mistake.what());
    HostDevice::current()->fail(last_failure());
  } catch (const std::exception& error) {  // A lack of memory, or a fault that the device has already.
    keep_failure(error.what());
  }
  return false;
}

/// Work in the default stream follows all earlier work, and comes before all later work.
template <class Queue>
void queue_in(CUstream_st* stream, const Queue& queue) {
  if (stream != nullptr) return queue(*reinterpret_cast<HostStream*>(stream));
  const auto device = HostDevice::current();
  device->wait_for_all();
  HostStream once(device);
  queue(once);
  once.synchronize();
}

/// The allocation or variable that holds the address, or null. The caller holds a HostMemory::Lock.
Region* region_at(const volatile void* address) {
  const auto place = reinterpret_cast<std::uintptr_t>(address);
  Region* region = HostMemory::Lock()->near(place);
  return region != nullptr && region->holds(place, 1) ? region : nullptr;
}

bool is_host_address(const Region& region) {
  return region.kind == Region::Kind::variable && !region.has_address;
}

/// Whether one side of a copy is ordinary host memory. Throws InputError if it cannot be copied.
bool is_pageable(const void* address, std::size_t bytes, Side side, const std::string& name) {
  const HostMemory::Lock lock;
  Region* region = region_at(address);
  const auto begin = reinterpret_cast<std::uintptr_t>(address);
  if (side == Side::symbol &&
      (region == nullptr || region->kind == Region::Kind::device || region->is_used_by_host)) {
    if (name == "source" && constants_around(begin).holds(begin, bytes)) return true;
    throw InputError(
        "its " + name +
        " is not a __device__ or __constant__ variable: name one, with no & before it, and do not "
        "use it in host code");
  }
  if (side == Side::device && (region == nullptr || is_host_address(*region))) {
    throw InputError(
        "its " + name + " is not device memory" +
        (region == nullptr ? "" : ": " + region->name + " is a variable, which needs a Symbol call"));
  }
  if (region == nullptr) return true;
  if (!region->holds(begin, bytes)) {
    throw InputError("a copy or memset of " + std::to_string(bytes) + " bytes overruns its " + name + ", " +
                     region->name + ", which has " + std::to_string(region->begin + region->bytes - begin) +
                     " from there");
  }
  region->is_used_by_device |= side == Side::symbol;
  return side == Side::host && is_host_address(*region);
}

void check_extent(const std::string& kernel, const Extent& extent, const Extent& largest, const char* what) {
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    if (extent[axis] >= 1 && extent[axis] <= largest[axis]) continue;
    throw Error("cannot launch " + kernel + " with a " + what + " of " + std::to_string(extent[axis]) +
                " in " + "xyz"[axis] + ": CUDA allows 1 to " + std::to_string(largest[axis]));
  }
}

std::string kernel_name(const void* kernel) {
  const HostMemory::Lock lock;
  const ModuleMap* module = ModuleMap::holding(kernel);
  if (module == nullptr) throw Error("cannot launch a kernel that wavebench_add_cuda_engine did not build");
  return module->function_name(kernel);
}

}  // namespace

void queue_launch(Launch launch, const void* arguments, std::size_t bytes, CUstream_st* stream) {
  const std::string name = kernel_name(launch.kernel);
  check_extent(name, launch.grid, largest_grid, "grid");
  check_extent(name, launch.block, largest_block, "block");
  if (const unsigned threads = launch.block[0] * launch.block[1] * launch.block[2];
      threads > max_block_threads) {
    throw Error("cannot launch " + name + " with " + std::to_string(threads) +
                " threads: a block has up to " + std::to_string(max_block_threads));
  }
  require_shared_memory(name, launch.shared_bytes, most_dynamic_shared_bytes);
  if (const Computing* computing = Computing::current()) {
    launch.arrays.assign(computing->arrays.begin(), computing->arrays.end());
    computing->stream.note_kernel(
        launch.kernel, {.name = name, .dynamic_shared_bytes = static_cast<int>(launch.shared_bytes)});
  }
  queue_in(stream, [&](HostStream& chosen) { chosen.push_launch(launch, name, arguments, bytes); });
}

void check_pointer_argument(const void* kernel, const volatile void* pointer) {
  const HostMemory::Lock lock;
  const Region* region = region_at(pointer);
  if (region != nullptr ? !is_host_address(*region)
                        : constants_around(reinterpret_cast<std::uintptr_t>(pointer)).bytes == 0)
    return;
  throw Error("cannot launch " + kernel_name(kernel) + " with the host's address of " +
              (region == nullptr ? "a constant" : region->name) +
              ": pass device memory, or what cudaGetSymbolAddress gives");
}

void reveal_symbol(const void* symbol) {
  const HostMemory::Lock lock;
  if (Region* region = region_at(symbol)) region->has_address = region->is_used_by_device = true;
}

const char* last_failure() { return failure_text.data(); }

bool allocate_memory(void** memory, std::size_t bytes, Memory kind) {
  // Half the range leaves room for the margins.
  const auto size = std::min<std::size_t>(bytes, std::numeric_limits<std::int64_t>::max() / 2);
  return as_cuda_call(
      [&] { *memory = HostDevice::current()->allocate(kind, static_cast<std::int64_t>(size)); });
}

bool free_memory(void* memory) {
  return memory == nullptr || as_cuda_call([&] {
           if (!HostDevice::current()->release(memory))
             throw InputError("it freed what is not an allocation, or was freed already");
         });
}

bool copy_memory(const MemoryCopy& copy, CUstream_st* stream) {
  if (copy.bytes == 0) return true;
  return as_cuda_call([&] {
    const bool from_pageable = is_pageable(copy.from, copy.bytes, copy.from_side, "source");
    const bool to_pageable = is_pageable(copy.to, copy.bytes, copy.to_side, "destination");
    queue_in(stream, [&](HostStream& chosen) {
      // CUDA has finished with ordinary host memory when the call returns.
      const auto* first = static_cast<const std::byte*>(copy.from);
      chosen.push([copy, staged = std::vector(first, from_pageable ? first + copy.bytes : first)] {
        std::memmove(copy.to, staged.empty() ? copy.from : staged.data(), copy.bytes);
      });
      if (to_pageable) chosen.synchronize();
    });
  });
}

bool fill_memory(void* memory, int byte, std::size_t bytes, CUstream_st* stream) {
  if (bytes == 0) return true;
  return as_cuda_call([&] {
    is_pageable(memory, bytes, Side::device, "destination");
    queue_in(stream, [&](HostStream& chosen) { chosen.push([=] { std::memset(memory, byte, bytes); }); });
  });
}

bool create_stream(CUstream_st** stream) {
  return as_cuda_call([&] { *stream = (new HostStream(HostDevice::current()))->native(); });
}

bool destroy_stream(CUstream_st* stream) {
  delete reinterpret_cast<HostStream*>(stream);
  return true;
}

bool synchronize_stream(CUstream_st* stream) {
  return as_cuda_call([&] { queue_in(stream, [](HostStream& chosen) { chosen.synchronize(); }); });
}

bool create_event(Event** event) {
  return as_cuda_call([&] { *event = new HostEvent; });
}

bool record_event(Event* event, CUstream_st* stream) {
  return as_cuda_call([&] { queue_in(stream, [&](HostStream& chosen) { chosen.record(*event); }); });
}

bool wait_for_event(Event* event, CUstream_st* stream) {
  return as_cuda_call([&] { queue_in(stream, [&](HostStream& chosen) { chosen.wait(*event); }); });
}

bool synchronize_event(Event* event) {
  return as_cuda_call([&] { event->synchronize(); });
}

DeviceProperties current_properties() { return properties_of(HostDevice::current()->options); }

}  // namespace wavebench::gpu::host
