#pragma once

#include "bench/cpu/conv_cases.h"
#include "flags/shape_flags.h"

namespace wavebench {

/// The standard workloads, or else the user's own bank and sweep; each at every length asked for.
Shapes chosen_shapes(const ShapeFlags& flags);

}  // namespace wavebench
