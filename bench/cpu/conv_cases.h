// Which cases a convolution benchmark has, and in what order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/convolution/workloads.h"
#include "bench/harness/case.h"
#include "core/registry.h"
#include "flags/suite.h"

namespace wavebench {

/// What to time, as the command line or the Python package has chosen.
struct Shapes {
  std::vector<Workload> workloads;
  std::vector<std::int64_t> threads{0};  ///< 0 stands for all that OpenMP offers.
  std::vector<std::string> variants{};
  /// The most billions of multiply-adds for an engine with a cost per tap. Unset: the suite's own limit.
  std::optional<double> max_gmac{};
  bool has_own_bank = true;   ///< If not, the machine's limits are timed too.
  bool has_own_shape = true;  ///< If not, the standard sweep is timed too.
};

/// Of a case that times the engine on that workload. `ran` is among them if another engine does any of the
/// work.
Labels labels_for(const EngineInfo& engine, const Workload& workload, const Settings& settings = {});

/// The `limit/`, `conv/`, `plan/` and `masks/` cases of the engines, which must outlive them. One that uses a
/// GPU gets only `conv/` cases that are skipped.
std::vector<Case> conv_cases(const std::vector<EngineInfo>& engines, const Shapes& shapes, Suite suite);

}  // namespace wavebench
