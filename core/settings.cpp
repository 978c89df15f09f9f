#include "core/settings.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "core/wording.h"

namespace wavebench {
namespace {

void check_value(const std::string& engine, const SettingInfo& setting, std::int64_t value) {
  if (setting.allows(value)) return;
  throw InputError(engine + " cannot have " + setting.name + "=" + std::to_string(value) + ": it takes " +
                   setting.allowed_text());
}

}  // namespace

bool SettingInfo::allows(std::int64_t value) const {
  return choices.empty() ? least <= value && value <= most : std::ranges::count(choices, value) > 0;
}

std::string SettingInfo::allowed_text() const {
  const auto text = [](std::int64_t value) { return std::to_string(value); };
  if (!choices.empty()) return "one of " + join(texts_of(choices, text), ", ");
  return text(least) + (most == std::numeric_limits<std::int64_t>::max() ? " or more" : " to " + text(most));
}

std::vector<std::int64_t> SettingInfo::swept_values() const {
  std::vector<std::int64_t> values;
  for (const std::int64_t value : sweep.empty() ? choices : sweep) {
    if (value != default_value && std::ranges::count(values, value) == 0) values.push_back(value);
  }
  return values;
}

void check_declared_settings(const std::string& engine, const std::vector<SettingInfo>& declared) {
  for (const SettingInfo& setting : declared) {
    const std::string what = engine + " cannot declare the setting " + quote(setting.name);
    if (!is_plain_name(setting.name)) throw InputError(what + ": use letters, digits, '-' and '_'");
    if (std::ranges::count(reserved_setting_names, setting.name) > 0)
      throw InputError(what + ", which has another meaning in the names of cases: choose another name");
    if (std::ranges::count(declared, setting.name, &SettingInfo::name) > 1)
      throw InputError(what + ": it already has one of that name");
    check_value(engine, setting, setting.default_value);
    for (const std::int64_t value : setting.sweep) check_value(engine, setting, value);
  }
}

Settings complete_settings(const std::string& engine, const std::vector<SettingInfo>& declared,
                           const Settings& given) {
  Settings settings = given;
  for (const auto& [name, value] : given) {
    const auto setting = std::ranges::find(declared, name, &SettingInfo::name);
    if (setting == declared.end()) {
      throw InputError(engine + " has no setting " + quote(name) + ": it has " +
                       (declared.empty() ? "none" : join(texts_of(declared, &SettingInfo::name), ", ")));
    }
    check_value(engine, *setting, value);
  }
  for (const SettingInfo& setting : declared) settings.emplace(setting.name, setting.default_value);
  return settings;
}

Settings select_settings(const std::vector<SettingInfo>& declared, const Settings& given) {
  Settings settings;
  for (const SettingInfo& setting : declared) {
    if (const auto found = given.find(setting.name); found != given.end()) settings.insert(*found);
  }
  return settings;
}

}  // namespace wavebench
