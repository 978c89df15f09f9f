#pragma once

#include <string_view>
#include <vector>

#include "core/registry.h"

namespace wavebench::gpu {

/// Each of device_engines() behind a Pipeline, whose settings it has beside its own. With Device::host, the
/// variants are thread orders.
std::vector<EngineInfo> gpu_engines();

bool is_built_in_device_engine(std::string_view name);

}  // namespace wavebench::gpu
