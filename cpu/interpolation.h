// Smooth masks run at a lower rate: the engine computes every 16th sample of their rows, and fills in the
// others by Lagrange's polynomial through the nearest eight.
#pragma once

#include <cstdint>
#include <optional>

#include "core/buffer.h"
#include "cpu/mask_support.h"

namespace wavebench::cpu {

inline constexpr std::int64_t interpolation_rate = 16;
inline constexpr int interpolation_taps = 8;
/// The low-rate samples that an interval needs before its own first.
inline constexpr int interpolation_lead = interpolation_taps / 2 - 1;

/// One phase tells of them all: at every frequency, no phase has more than this many times its error.
inline constexpr int telling_phase = 7;
inline constexpr double worst_phase_factor = 5.25;
/// No phase's weights add up to more in magnitude.
inline constexpr double interpolation_gain = 1.5;

/// What low-rate sample k counts in the output at that phase of an interval.
double interpolation_weight(int k, int phase);

/// A row of interpolation_rate phases for each k.
template <Real T>
Buffer<T> interpolation_weights();

/// A quick guess, from a few taps in the middle. If it is false, so is slack_when_interpolated.
bool looks_smooth(const Plan& plan, const MaskSupport& mask);

/// If interpolating the mask's row errs by at most half of its slack, for any signal: the slack that is left
/// for the low-rate row.
std::optional<double> slack_when_interpolated(const Plan& plan, const MaskSupport& mask);

}  // namespace wavebench::cpu
