// What lies beyond the ends of a signal. Engines assume zeros; FilterBank gives the others by padding.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/host_device.h"

namespace wavebench {

/// The last four are the modes of numpy.pad.
enum class EdgeRule { zeros, wrap, symmetric, reflect, edge };
inline constexpr EdgeRule edge_rules[] = {EdgeRule::zeros, EdgeRule::wrap, EdgeRule::symmetric,
                                          EdgeRule::reflect, EdgeRule::edge};

std::string_view to_string(EdgeRule rule);
/// Takes zero, wrap, symmetric, reflect or edge. Throws InputError, listing those, for any other text.
EdgeRule parse_edge_rule(std::string_view text);

/// From 0 to `period` - 1, even for a negative `n`.
WAVEBENCH_HOST_DEVICE inline std::int64_t modulo(std::int64_t n, std::int64_t period) {
  return (n % period + period) % period;
}

/// Which of a signal's `size` samples stands at any position `n`, or -1 for a zero.
WAVEBENCH_HOST_DEVICE inline std::int64_t sample_at(std::int64_t n, std::int64_t size, EdgeRule rule) {
  if (n >= 0 && n < size) return n;
  if (rule == EdgeRule::zeros) return -1;
  if (rule == EdgeRule::wrap) return modulo(n, size);
  if (rule == EdgeRule::edge || size == 1) return n < 0 ? 0 : size - 1;
  const std::int64_t repeated = rule == EdgeRule::symmetric ? 1 : 0;  // Whether an end sample comes twice.
  const std::int64_t period = 2 * (size - 1 + repeated);
  const std::int64_t place = modulo(n, period);
  return place < size ? place : period - repeated - place;
}

}  // namespace wavebench
