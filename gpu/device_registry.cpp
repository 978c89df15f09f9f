#include "gpu/device_registry.h"

#include <algorithm>
#include <utility>

#include "core/registry.h"
#include "core/text.h"
#include "core/wording.h"
#include "gpu/filters.h"

namespace wavebench::gpu {
namespace {

std::vector<DeviceEngineInfo>& registered_builds() {
  static std::vector<DeviceEngineInfo> builds = built_in_filters();
  return builds;
}

template <Real T>
Device device_of(const DeviceBank<T>& bank) {
  return bank.runtime()->properties().is_host ? Device::host : Device::gpu;
}

/// Makes `engine`, which runs on one device, run `other` on the other.
void join_builds(DeviceEngineInfo& engine, const DeviceEngineInfo& other) {
  if (!engine.only_on || !other.only_on || engine.only_on == other.only_on) refuse_repeated_name(engine.name);
  if (engine.settings != other.settings) {
    throw InputError("the two builds of " + engine.name + " declare different settings: make them the same");
  }
  engine.plan = [device = *engine.only_on, own = engine.plan, others = other.plan](const auto& plan) {
    return device_of(plan.bank) == device ? own(plan) : others(plan);
  };
  engine.only_on.reset();
}

}  // namespace

bool register_device_engine(DeviceEngineInfo engine) {
  registered_builds().push_back(std::move(engine));
  return true;
}

std::vector<DeviceEngineInfo> device_engines() {
  std::vector<DeviceEngineInfo> engines;
  for (const DeviceEngineInfo& build : registered_builds()) {
    check_registration(build.name, static_cast<bool>(build.plan));
    check_declared_settings(build.name, build.settings);
    const auto earlier = std::ranges::find(engines, build.name, &DeviceEngineInfo::name);
    if (earlier == engines.end()) {
      engines.push_back(build);
    } else {
      join_builds(*earlier, build);
    }
  }
  return engines;
}

DeviceEngineInfo find_device_engine(std::string_view name) {
  const std::vector<DeviceEngineInfo> engines = device_engines();
  const auto engine = std::ranges::find(engines, name, &DeviceEngineInfo::name);
  if (engine != engines.end()) return *engine;
  throw InputError("unknown GPU engine " + quote(name) + ": use one of " +
                   join(texts_of(engines, &DeviceEngineInfo::name), ", "));
}

void require_build(const DeviceEngineInfo& engine, Device device) {
  if (engine.only_on.value_or(device) == device) return;
  if (device == Device::host)
    throw Unavailable(engine.name + " was built GPU_ONLY, so it cannot run on the host layer");
  throw Unavailable(engine.name + " was built without the CUDA Toolkit, so it runs only with --device host");
}

template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_filter(std::string_view engine, const DeviceBank<T>& bank,
                                             std::int64_t samples, const Settings& settings) {
  if (samples < 1) throw InputError("the signal is empty: it needs at least one sample");
  const DeviceEngineInfo info = find_device_engine(engine);
  const DevicePlan<T> plan{bank, samples, complete_settings(info.name, info.settings, settings)};
  require_build(info, device_of(bank));
  auto filter = info.plan(plan);
  if (!filter) throw Error("the planner of " + info.name + " returned no filter");
  return filter;
}

template std::unique_ptr<DeviceFilter<float>> plan_filter(std::string_view, const DeviceBank<float>&,
                                                          std::int64_t, const Settings&);
template std::unique_ptr<DeviceFilter<double>> plan_filter(std::string_view, const DeviceBank<double>&,
                                                           std::int64_t, const Settings&);

}  // namespace wavebench::gpu
