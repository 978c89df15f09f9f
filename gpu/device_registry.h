// The one list of device engines, whose kernels work on device memory, and how a program adds its own. Each
// is also in all_engines(), where a Pipeline brings its signal to the device and its output back.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/settings.h"
#include "gpu/device_filter.h"

namespace wavebench::gpu {

/// What a device engine is planned for. The bank may be gone once planning is over.
template <Real T>
struct DevicePlan {
  const DeviceBank<T>& bank;
  /// The size of range to be best at. Runs may be longer or shorter.
  std::int64_t samples;
  /// Every setting that the engine declared, with a value that it allows.
  Settings settings;
};

/// An engine's planner in both precisions. It throws Unavailable for what the engine cannot do.
class DevicePlanner {
 public:
  DevicePlanner() = default;
  /// From anything that takes both kinds of DevicePlan, such as a generic lambda.
  template <class Planner>
  DevicePlanner(const Planner& planner) : planners_(planner, planner) {}

  explicit operator bool() const { return static_cast<bool>(std::get<Function<float>>(planners_)); }

  template <Real T>
  std::unique_ptr<DeviceFilter<T>> operator()(const DevicePlan<T>& plan) const {
    return std::get<Function<T>>(planners_)(plan);
  }

 private:
  template <Real T>
  using Function = std::function<std::unique_ptr<DeviceFilter<T>>(const DevicePlan<T>&)>;

  std::tuple<Function<float>, Function<double>> planners_;
};

struct DeviceEngineInfo {
  /// Letters, digits, '-' and '_': it becomes part of case names.
  std::string name;
  std::string description{};
  DevicePlanner plan{};
  /// As in EngineInfo.
  bool cost_per_tap = true;
  /// As in EngineInfo, and given every setting as well. May be unset.
  std::function<std::vector<std::string>(const std::vector<std::int64_t>& lengths, const Settings&)>
      workers{};
  std::vector<SettingInfo> settings{};
  /// Set where this is one build of the engine: nvcc's, or the host layer's. Each registers the same name.
  std::optional<Device> only_on{};
};

/// Adds a device engine, or one build of it, to this program. Call it before the engines are first listed; it
/// returns true so that it can initialise a static variable. What is wrong with it shows at that listing.
bool register_device_engine(DeviceEngineInfo engine);

/// The built-in engines and then the registered ones, with each engine's builds joined into one entry. Throws
/// InputError for a bad name or setting, a missing planner, or two of one name for the same device.
std::vector<DeviceEngineInfo> device_engines();

/// Throws InputError, listing the device engines, if there is none of that name.
DeviceEngineInfo find_device_engine(std::string_view name);

/// Throws Unavailable, with the reason, if this program has no build of the engine for that device.
void require_build(const DeviceEngineInfo& engine, Device device);

}  // namespace wavebench::gpu
