#pragma once

#include <string>

namespace wavebench::gpu {

/// A mangled function or variable as its author named it, such as "convolve<float>" or "tile".
std::string plain_name(const std::string& symbol);

}  // namespace wavebench::gpu
