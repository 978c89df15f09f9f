#pragma once

#include <string>

#include "core/mask_bank.h"
#include "system/input_file.h"

namespace wavebench {

/// Reads a JSON array of arrays of taps, where a complex tap is [re, im], or a 2-D NPY array with one mask a
/// row. A flat array is one mask. Throws InputError, as soon as it finds a fault or more masks than
/// max_scale_count.
MaskBank read_mask_file(const std::string& path);
MaskBank read_mask_file(InputFile& file);

}  // namespace wavebench
