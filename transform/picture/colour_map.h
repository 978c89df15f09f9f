#pragma once

#include "transform/picture/image.h"

namespace wavebench {

/// From dark violet at 0 through blue and green to yellow at 1. Lightness rises in equal perceived steps, so
/// the order survives grey print and colour blindness.
Colour colour_of(double share);

}  // namespace wavebench
