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

template <class Call>
bool as_cuda_call(const Call& call) {
  try {
    call();
    return true;
  } catch (const std::exception& error) {
    return refuse_call(error.what());
  }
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

/// Whether one side of a copy is ordinary host memory. Throws Error if it cannot be copied.
bool is_pageable(const void* address, std::size_t bytes, bool is_on_device, const std::string& side) {
  const HostMemory::Lock memory;
  const auto begin = reinterpret_cast<std::uintptr_t>(address);
  const Region* region = memory->near(begin);
  if (region == nullptr || !region->holds(begin, 1)) {
    if (is_on_device) throw Error("the " + side + " of a copy or memset is not device memory");
    return true;
  }
  if (!region->holds(begin, bytes)) {
    throw Error("a copy or memset of " + std::to_string(bytes) + " bytes overruns its " + side + ", " +
                region->name + ", which has " + std::to_string(region->begin + region->bytes - begin) +
                " from there");
  }
  return region->kind == Region::Kind::variable && !is_on_device;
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

const char* last_failure() { return failure_text.data(); }

bool refuse_call(const char* reason) {
  HostDevice::current()->fail(reason);
  std::strncpy(failure_text.data(), reason, failure_text.size() - 1);
  return false;
}

bool allocate_memory(void** memory, std::size_t bytes, Memory kind) {
  // Half the range leaves room for the margins.
  const auto size = std::min<std::size_t>(bytes, std::numeric_limits<std::int64_t>::max() / 2);
  return as_cuda_call(
      [&] { *memory = HostDevice::current()->allocate(kind, static_cast<std::int64_t>(size)); });
}

bool free_memory(void* memory) {
  return memory == nullptr || HostDevice::current()->release(memory) ||
         refuse_call("cudaFree was given an address that is not an allocation, or was freed already");
}

bool copy_memory(const MemoryCopy& copy, CUstream_st* stream) {
  if (copy.bytes == 0) return true;
  return as_cuda_call([&] {
    const bool from_pageable = is_pageable(copy.from, copy.bytes, copy.from_device, "source");
    const bool to_pageable = is_pageable(copy.to, copy.bytes, copy.to_device, "destination");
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
    is_pageable(memory, bytes, true, "destination");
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
