// The one list of engines that the commands, the benchmarks and the conformance tests draw on.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/registry.h"

namespace wavebench {

/// The built-in engines, then those given to gpu::register_device_engine and to register_engine. Throws
/// InputError if two share a name.
const std::vector<EngineInfo>& all_engines();

/// Those of all_engines() that a benchmark binary without GPU cases accounts for: all but the built-in GPU
/// engines, whose cases are bench_gpu's.
const std::vector<EngineInfo>& engines_outside_bench_gpu();

/// Throws InputError, listing the engines, if there is none of that name.
const EngineInfo& find_engine(std::string_view name);

inline std::unique_ptr<Engine> plan_engine(std::string_view name, const Plan& plan) {
  return find_engine(name).plan(plan);
}

}  // namespace wavebench
