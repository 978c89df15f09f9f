// The host layer: a device made of the CPU, which runs the kernels' own sources and looks for their faults.
// docs/host-layer.md lists what it catches.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/runtime.h"

namespace wavebench::gpu::host {

/// The order in which blocks, warps and threads take their turns. Sound kernels give the same bits in all.
enum class Order { forward, reverse, shuffled };

std::vector<std::string> order_names();
/// Empty text is `forward`. Throws InputError for an unknown name.
Order parse_order(std::string_view text);

struct Options {
  Order order = Order::forward;
  std::uint64_t seed = 1;  ///< Of the shuffled order.
  std::int64_t memory_bytes = std::int64_t{2} << 30;
  /// What sm_86 and sm_89 allow a block, the least of any architecture since sm_75's 64 KiB.
  int max_shared_bytes = 99 << 10;
  /// Planners share work out by it.
  int multiprocessors = 1;
};

DeviceProperties properties_of(const Options& options);

std::shared_ptr<Runtime> open(const Options& options = {});

}  // namespace wavebench::gpu::host
