#include "bench/gpu/tuning.h"

#include <string>

#include "core/error.h"

namespace wavebench::gpu {
namespace {

// Each gives a case for every workload, precision and timing, and all their names go on one command line.
constexpr std::size_t most_choices = 200;

/// Adds each of `starts` to `choices`, once with each value of the setting.
void add_choices(const std::vector<Settings>& starts, const std::string& name,
                 const std::vector<std::int64_t>& values, std::vector<Settings>& choices) {
  for (const Settings& start : starts) {
    for (const std::int64_t value : values) choices.emplace_back(start)[name] = value;
    if (choices.size() > most_choices) {
      throw InputError("--set and --sweep give an engine more than " + std::to_string(most_choices) +
                       " combinations of settings: give fewer values");
    }
  }
}

}  // namespace

std::vector<Settings> settings_to_time(const std::vector<SettingInfo>& declared, const Tuning& tuning) {
  std::vector<Settings> product(1);
  for (const SettingInfo& setting : declared) {
    const auto given = tuning.values.find(setting.name);
    if (given == tuning.values.end()) continue;
    std::vector<Settings> longer;
    add_choices(product, setting.name, given->second, longer);
    product = std::move(longer);
  }
  std::vector<Settings> choices = product;
  for (const SettingInfo& setting : declared) {
    if (tuning.sweeps && !tuning.values.contains(setting.name))
      add_choices(product, setting.name, setting.swept_values(), choices);
  }
  if (!choices.front().empty()) choices.insert(choices.begin(), Settings{});
  return choices;
}

}  // namespace wavebench::gpu
