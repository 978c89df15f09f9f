#include "bench/cpu/engine_setups.h"

#include <set>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {

std::vector<EngineSetup> engine_setups(const std::vector<EngineInfo>& engines,
                                       const std::vector<std::string>& variants) {
  std::set<std::string> wanted;
  for (const std::string& variant : variants) wanted.insert(lower_case(variant));
  std::set<std::string> known{"all", "best"};
  std::vector<EngineSetup> setups;
  for (const EngineInfo& engine : engines) {
    if (engine.uses_gpu) continue;
    std::vector<EngineSetup> forced;
    for (const std::string& variant : engine.variants ? engine.variants({}) : std::vector<std::string>{}) {
      known.insert(lower_case(variant));
      if (wanted.contains("all") || wanted.contains(lower_case(variant)))
        forced.push_back({&engine, variant});
    }
    if (forced.empty() || wanted.contains("best")) setups.push_back({&engine});
    setups.insert(setups.end(), forced.begin(), forced.end());
  }
  for (const std::string& variant : wanted) {
    if (!known.contains(variant)) {
      throw InputError("no engine has the variant " + quote(variant) + " on this machine: use one of " +
                       join({known.begin(), known.end()}, ", "));
    }
  }
  return setups;
}

}  // namespace wavebench
