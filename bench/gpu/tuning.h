#pragma once

#include <vector>

#include "core/settings.h"
#include "flags/gpu_flags.h"

namespace wavebench::gpu {

/// The choices of settings to time for an engine that declares these. The first is empty: the defaults.
/// Throws InputError if there are too many.
std::vector<Settings> settings_to_time(const std::vector<SettingInfo>& declared, const Tuning& tuning);

}  // namespace wavebench::gpu
