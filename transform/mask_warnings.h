// What a wavelet's masks show that is not in the signal.
#pragma once

#include <string>
#include <vector>

#include "transform/transform_record.h"

namespace wavebench {

/// One line for each of: scales that alias, masks that cut their wavelet short, and false ridges.
std::vector<std::string> mask_warnings(const TransformRecord& record);

/// If the wavelet passes a signal's mean and slow trend.
std::optional<std::string> wavelet_mean_note(const Wavelet& wavelet);

}  // namespace wavebench
