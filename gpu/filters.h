// The planners behind plan_filter.
#pragma once

#include <vector>

#include "gpu/device_filter.h"

namespace wavebench::gpu {

template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_naive(const DeviceBank<T>& bank, std::int64_t samples);

/// The engines whose kernels plan_filter uses for masks of these lengths.
std::vector<std::string> kernels_for(std::string_view engine, const std::vector<std::int64_t>& lengths);

/// Masks of a bank, in order. A filter that is planned for some of them leaves the others' rows alone.
using MaskList = std::vector<std::int64_t>;

template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_tiered(const DeviceBank<T>& bank, const MaskList& masks,
                                             std::int64_t samples);
template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_fused_fft(const DeviceBank<T>& bank, const MaskList& masks,
                                                std::int64_t samples);
template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_cufft(const DeviceBank<T>& bank, const MaskList& masks,
                                            std::int64_t samples);

}  // namespace wavebench::gpu
