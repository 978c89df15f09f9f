#pragma once

#include <string>
#include <vector>

#include "core/registry.h"

namespace wavebench {

/// An engine on one of its code paths.
struct EngineSetup {
  const EngineInfo* engine = nullptr;
  std::string variant{};  ///< Empty: the best.
};

/// Each engine that uses no GPU, on those of `variants` that it has, or else on its best. "best" and "all"
/// are understood, and case is ignored. Throws InputError for a variant that no engine has here.
std::vector<EngineSetup> engine_setups(const std::vector<EngineInfo>& engines,
                                       const std::vector<std::string>& variants);

}  // namespace wavebench
