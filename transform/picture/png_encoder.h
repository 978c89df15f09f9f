#pragma once

#include <string>

#include "transform/picture/image.h"

namespace wavebench {

/// The bytes of a PNG file.
std::string encode_png(const Image& image);

}  // namespace wavebench
