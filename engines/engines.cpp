#include "engines/engines.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "cpu/cpu_engine.h"
#include "gpu/gpu_engines.h"
#include "reference/direct_engine.h"
#include "reference/fftw_engine.h"

namespace wavebench {

const std::vector<EngineInfo>& all_engines() {
  static const std::vector<EngineInfo> engines = [] {
    std::vector<EngineInfo> list{direct_engine(), fftw_engine(), cpu::cpu_engine()};
    const auto add = [&](const EngineInfo& engine) {
      if (std::ranges::count(list, engine.name, &EngineInfo::name) > 0) refuse_repeated_name(engine.name);
      list.push_back(engine);
    };
    std::ranges::for_each(gpu::gpu_engines(), add);
    std::ranges::for_each(registered_engines(), add);
    return list;
  }();
  return engines;
}

const std::vector<EngineInfo>& engines_outside_bench_gpu() {
  static const std::vector<EngineInfo> engines = [] {
    std::vector<EngineInfo> list = all_engines();
    std::erase_if(list, [](const EngineInfo& engine) { return gpu::is_built_in_device_engine(engine.name); });
    return list;
  }();
  return engines;
}

const EngineInfo& find_engine(std::string_view name) {
  std::vector<std::string> names;
  for (const EngineInfo& engine : all_engines()) {
    if (engine.name == name) return engine;
    names.push_back(engine.name);
  }
  throw InputError("unknown engine " + quote(name) + ": use one of " + join(names, ", "));
}

}  // namespace wavebench
