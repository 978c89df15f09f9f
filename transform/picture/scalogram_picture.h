#pragma once

#include "transform/picture/image.h"
#include "transform/picture/scalogram.h"

namespace wavebench {

/// Where the magnitudes lie in the picture.
inline constexpr Box plot_box{130, 56, Scalogram::width, Scalogram::height};

/// With a title, labelled axes, a colour bar and the cone of influence.
Image draw_scalogram(const Scalogram& scalogram, const TransformRecord& record);

}  // namespace wavebench
