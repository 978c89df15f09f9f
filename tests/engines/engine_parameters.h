// Every registered engine in both precisions, as the parameters of a test.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

#include "engines/engines.h"

namespace wavebench {

struct EngineParameter {
  const EngineInfo* engine;
  Precision precision;
  EngineOptions options{};

  friend std::ostream& operator<<(std::ostream& stream, const EngineParameter& parameter) {
    std::string name = parameter.engine->name;
    std::ranges::replace(name, '-', '_');
    return stream << name << (parameter.options.device == Device::host ? "_host_" : "_")
                  << to_string(parameter.precision);
  }
};

/// The only reasons for which a built-in engine may skip a test: this machine lacks the GPU, or cuFFT for it.
inline bool is_accepted_skip(const EngineParameter& parameter, const std::string& reason) {
  if (!parameter.engine->uses_gpu || parameter.options.device != Device::gpu) return false;
  return reason.starts_with("no GPU: ") ||
         (parameter.engine->name == "gpu-cufft" && reason.find("cuFFT") != reason.npos);
}

/// A GPU engine comes twice: on a device, which is skipped where there is none, and on the host.
inline std::vector<EngineParameter> engine_parameters() {
  std::vector<EngineParameter> parameters;
  for (const EngineInfo& engine : all_engines()) {
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      parameters.push_back({&engine, precision});
      if (engine.uses_gpu) parameters.push_back({&engine, precision, {.device = Device::host}});
    }
  }
  return parameters;
}

}  // namespace wavebench
