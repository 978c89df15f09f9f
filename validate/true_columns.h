// What the columns of a reduced row should be. A power is judged by its square root, so for magnitudes and
// powers alike these are magnitudes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/engine.h"
#include "core/reduction.h"

namespace wavebench {

/// The columns among `samples`, which hold the coefficients of `range`.
std::vector<double> columns_among(std::span<const double> samples, SampleRange range,
                                  const Reduction& reduction);

/// As true_row.
std::vector<double> true_columns(const MaskBank& bank, std::int64_t mask, std::span<const double> signal,
                                 const Reduction& reduction, SampleRange columns);

}  // namespace wavebench
