// From frequencies in hertz to the scales at which a wavelet responds to them.
#pragma once

#include <optional>
#include <span>

#include "core/mask_recipes.h"

namespace wavebench {

/// Whether `value` can be a sample rate or a frequency. The range is wider than any instrument needs, and
/// narrow enough that no time or frequency made from it overflows.
constexpr bool is_hertz(double value) { return value >= 1e-30 && value <= 1e30; }

/// `spec` with one scale for each of `frequencies`, or as it is if there are none. `sample_rate` is the
/// signal's before it is oversampled. Throws InputError if that is needed and unset, or a scale is
/// impossible.
MaskSpec at_frequencies(MaskSpec spec, std::span<const double> frequencies, std::optional<double> sample_rate,
                        std::int64_t oversample);

}  // namespace wavebench
