// The kernels that give edge rules and reductions to a filter whose arrays stay on the device.
#pragma once

#include <cstdint>

#include "core/edge_rule.h"
#include "core/reduction.h"
#include "gpu/device_span.h"

namespace wavebench::gpu {

inline constexpr int batch_threads = 256;

/// Fills all of `padded`, in which the signal starts at `before`.
template <class T>
struct PadArguments {
  DeviceSpan<const T> signal;
  DeviceSpan<T> padded;
  std::int64_t before;
  EdgeRule rule;
};

/// Makes `columns` columns of each of `rows` rows. The first is made from the first sample of its row.
template <class T>
struct ReduceArguments {
  DeviceSpan<const T> coefficients;
  std::int64_t coefficient_stride;
  DeviceSpan<T> output;
  std::int64_t output_stride;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t hop;
  int components;  ///< Of a coefficient.
  OutputKind kind;
};

}  // namespace wavebench::gpu
