// What Engine and BatchEngine both require of a plan and of a run. Each throws InputError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/engine.h"

namespace wavebench {

/// The most that a user may ask for. With at most 2^20 masks, an output's size in bytes then stays within 64
/// bits.
inline constexpr std::int64_t max_signal_samples = std::int64_t{1} << 36;

void check_hop(std::int64_t hop);
void check_plan(const Plan& plan, Precision implemented);
void check_precision(const Plan& plan, Precision given);
/// That `rows` of `row_values` each fit the output.
void check_rows_fit(std::int64_t rows, std::int64_t row_values, std::int64_t output_size,
                    std::int64_t row_stride);
void check_apart(std::span<const std::byte> signal, std::span<const std::byte> output);

}  // namespace wavebench
