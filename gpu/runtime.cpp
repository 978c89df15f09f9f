#include "gpu/runtime.h"

#include "core/error.h"
#include "core/text.h"
#include "gpu/cuda/cuda_build.h"
#include "gpu/host/host_runtime.h"

namespace wavebench::gpu {

const KernelCode& Stream::find_kernel(const std::type_info& arguments) const {
  for (const KernelCode& kernel : kernels_) {
    if (*kernel.arguments == arguments) return kernel;
  }
  throw Error("no kernel takes " + quote(arguments.name()) + ": add it to its file's list of kernels");
}

void Stream::check_launch(const KernelCode& kernel, const LaunchShape& shape, const std::type_info& given) {
  const auto refuse = [&](const std::string& what) {
    throw Error("cannot launch " + std::string(kernel.name) + " with " + what);
  };
  const int max_threads = std::min(kernel.max_threads, max_block_threads);
  if (*kernel.arguments != given) refuse("another kernel's arguments");
  if (shape.blocks < 1 || shape.blocks > max_grid_blocks) {
    refuse(std::to_string(shape.blocks) + " blocks: a grid has 1 to " + std::to_string(max_grid_blocks));
  }
  if (shape.threads < 1 || shape.threads > max_threads) {
    refuse(std::to_string(shape.threads) + " threads: its blocks have 1 to " + std::to_string(max_threads));
  }
}

bool Stream::has_noted(const void* entry, int dynamic_shared_bytes) const {
  const auto place = noted_places_.find(entry);
  return place != noted_places_.end() && noted_[place->second].dynamic_shared_bytes >= dynamic_shared_bytes;
}

void Stream::note_kernel(const void* entry, KernelUse use) {
  if (has_noted(entry, use.dynamic_shared_bytes)) return;
  const auto [place, is_new] = noted_places_.try_emplace(entry, noted_.size());
  if (is_new) noted_.emplace_back();
  noted_[place->second] = std::move(use);
}

void Stream::note_launch(const KernelCode& kernel, const LaunchShape& shape) {
  const auto* entry = reinterpret_cast<const void*>(kernel.entry);
  if (has_noted(entry, shape.shared_bytes)) return;
  KernelUse use = loaded_code(kernel);
  use.dynamic_shared_bytes = shape.shared_bytes;
  note_kernel(entry, std::move(use));
}

int Stream::most_shared_bytes() const {
  int most = 0;
  for (const KernelUse& use : noted_) most = std::max(most, use.dynamic_shared_bytes);
  return most;
}

void Stream::copy_rows(void* to, const void* from, const RowShape& shape, Copy direction) {
  for (std::int64_t row = 0; row < shape.rows; ++row) {
    copy(static_cast<std::byte*>(to) + row * shape.to_pitch,
         static_cast<const std::byte*>(from) + row * shape.from_pitch, shape.row_bytes, direction);
  }
}

std::shared_ptr<Runtime> open_runtime(const EngineOptions& options) {
  if (options.device == Device::host) return host::open({.order = host::parse_order(options.variant)});
  if (!options.variant.empty()) {
    throw InputError("a GPU has no variant " + quote(options.variant) + ": thread orders need --device host");
  }
  return cuda::open(options.device_index);
}

std::string why_no_gpu(int device_index) {
  try {
    cuda::open(device_index);
    return {};
  } catch (const Unavailable& reason) {
    return reason.what();
  }
}

}  // namespace wavebench::gpu
