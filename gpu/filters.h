// The built-in device engines, and their planners.
#pragma once

#include <vector>

#include "gpu/device_registry.h"

namespace wavebench::gpu {

/// What the registry starts with.
std::vector<DeviceEngineInfo> built_in_filters();

template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_naive(const DeviceBank<T>& bank, std::int64_t samples);

/// Masks of a bank, in order. A filter that is planned for some of them leaves the others' rows alone.
using MaskList = std::vector<std::int64_t>;

template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_tiered(const DeviceBank<T>& bank, const MaskList& masks,
                                             std::int64_t samples);

std::vector<SettingInfo> fused_fft_settings();
template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_fused_fft(const DevicePlan<T>& plan, const MaskList& masks);

std::vector<SettingInfo> cufft_settings();
template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_cufft(const DevicePlan<T>& plan, const MaskList& masks);

}  // namespace wavebench::gpu
