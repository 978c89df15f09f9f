// The host layer's side of the CUDA runtime's functions, which gpu/host/cuda/cuda_runtime_api.h declares.
//
// A call that fails returns false, and is a fault of the device: the engine's run then fails with the reason,
// even if the caller ignores it. A null stream is CUDA's default one.
#pragma once

#include <cstddef>

#include "gpu/runtime.h"

namespace wavebench::gpu::host {

/// Why the calling thread's last failed call did, or empty if none has.
const char* last_failure();

/// A lack of memory is no fault, since the caller may have another way.
bool allocate_memory(void** memory, std::size_t bytes, Memory kind);
bool free_memory(void* memory);

/// What the caller says of one side of a copy. For `host`, as for cudaMemcpyDefault, its address decides.
enum class Side { host, device, symbol };

struct MemoryCopy {
  void* to;
  const void* from;
  std::size_t bytes;
  Side to_side;
  Side from_side;
};

/// Unlike Stream::copy, and like CUDA, this takes host memory that is not pinned.
bool copy_memory(const MemoryCopy& copy, CUstream_st* stream);
bool fill_memory(void* memory, int byte, std::size_t bytes, CUstream_st* stream);

/// Lets kernels and copies be given the variable's address.
void reveal_symbol(const void* symbol);

bool create_stream(CUstream_st** stream);
bool destroy_stream(CUstream_st* stream);
bool synchronize_stream(CUstream_st* stream);

bool create_event(Event** event);
bool record_event(Event* event, CUstream_st* stream);
bool wait_for_event(Event* event, CUstream_st* stream);
bool synchronize_event(Event* event);

DeviceProperties current_properties();

}  // namespace wavebench::gpu::host
