#include "compare/limits_refresh.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

namespace wavebench {
namespace {

void refresh_limit(Limit& limit, const Limit& fresh) {
  if (!limit.min && !limit.max) limit.unit = fresh.unit;
  limit.reference = fresh.reference.value_or(0) * (fresh.unit.scale / limit.unit.scale);
  limit.lower = fresh.lower;
  limit.upper = fresh.upper;
}

}  // namespace

RefreshedLimits refresh_limits(LimitsFile old, const LimitsFile& fresh) {
  std::vector<Limit>& limits = old.limits;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  // Added limits go here, so that their references hold and so do the exceptions at the file's end.
  std::size_t after_references = 0;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    if (!limits[i].reference) continue;
    after_references = i + 1;
    if (!limits[i].pattern) places[{limits[i].name, limits[i].metric}] = i;
  }
  std::vector<bool> refreshed(limits.size());
  std::vector<Limit> added;
  for (const Limit& limit : fresh.limits) {
    const auto place = places.find({limit.name, limit.metric});
    if (place == places.end()) {
      added.push_back(limit);
    } else {
      refresh_limit(limits[place->second], limit);
      refreshed[place->second] = true;
    }
  }
  std::vector<std::size_t> untouched;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    if (!refreshed[i]) untouched.push_back(i);
  }
  if (std::ranges::none_of(untouched, [&limits](std::size_t i) { return limits[i].reference.has_value(); })) {
    old.context = fresh.context;
    old.findings = fresh.findings;
  }
  limits.insert(limits.begin() + static_cast<std::ptrdiff_t>(after_references), added.begin(), added.end());
  return {std::move(old), std::move(untouched)};
}

}  // namespace wavebench
