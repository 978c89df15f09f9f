// The built-in device engines, and their planners.
#pragma once

#include <functional>
#include <utility>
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

template <Real T>
using TransformPlanner =
    std::function<std::unique_ptr<DeviceFilter<T>>(const DevicePlan<T>&, const MaskList&)>;
using TransformPlanners = std::pair<TransformPlanner<float>, TransformPlanner<double>>;

/// An engine that gives long masks to `plan_transforms`, and short ones to the tiered kernel.
DeviceEngineInfo transforming_engine(const std::string& name, const std::string& description,
                                     const TransformPlanners& plan_transforms,
                                     std::vector<SettingInfo> settings);

}  // namespace wavebench::gpu
