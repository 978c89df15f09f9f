#include "core/registry.h"

#include <set>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

std::vector<EngineInfo>& registry() {
  static std::vector<EngineInfo> engines;
  return engines;
}

}  // namespace

std::vector<std::string> EngineInfo::workers_for(const std::vector<std::int64_t>& lengths,
                                                 const Settings& given) const {
  if (workers_by_settings) return workers_by_settings(lengths, complete_settings(name, settings, given));
  return workers ? workers(lengths) : std::vector{name};
}

void check_setting(std::span<const EngineInfo> engines, const std::string& name, std::int64_t value) {
  std::set<std::string> names;
  for (const EngineInfo& engine : engines) {
    complete_settings(engine.name, engine.settings, select_settings(engine.settings, {{name, value}}));
    for (const SettingInfo& setting : engine.settings) names.insert(setting.name);
  }
  if (names.contains(name)) return;
  throw InputError(
      "no chosen engine has a setting " + quote(name) + ": " +
      (names.empty() ? "leave out --set" : "use one of " + join({names.begin(), names.end()}, ", ")));
}

void check_registration(const std::string& name, bool has_planner) {
  const std::string what = "cannot register engine " + quote(name);
  if (!is_plain_name(name)) throw InputError(what + ": use letters, digits, '-' and '_'");
  if (!has_planner) throw InputError(what + ": set its plan function");
}

void refuse_repeated_name(const std::string& name) {
  throw InputError("two engines are named " + quote(name) + ": give yours another name");
}

bool register_engine(EngineInfo engine) {
  check_registration(engine.name, static_cast<bool>(engine.plan));
  check_declared_settings(engine.name, engine.settings);
  registry().push_back(std::move(engine));
  return true;
}

const std::vector<EngineInfo>& registered_engines() { return registry(); }

}  // namespace wavebench
