// A transform of any size in bounded memory: the output is made, checked and handed over one tile at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/registry.h"

namespace wavebench {

/// Part of one row of the output. A complex sample is two values.
template <Real T>
using RowSink = std::function<void(std::int64_t mask, SampleRange range, std::span<const T> values)>;

/// Large enough that rows of 128 masks are written in pieces of 512 KiB, and small beside any machine's
/// memory.
inline constexpr std::int64_t default_tile_bytes = std::int64_t{64} << 20;

/// Throws InputError if a value of that row has overflowed its precision.
template <Real T>
void check_finite(std::span<const T> values, std::int64_t mask);

/// Gives `sink` every output sample of every mask once. Throws InputError if one overflows the precision.
template <Real T>
void transform_in_tiles(const EngineInfo& engine, const Plan& plan, std::span<const T> signal,
                        const RowSink<T>& sink, std::int64_t tile_bytes = default_tile_bytes);

}  // namespace wavebench
