// Which cases a convolution benchmark has, and in what order.
#pragma once

#include <string>
#include <vector>

#include "bench/convolution/workloads.h"
#include "bench/harness/case.h"
#include "core/registry.h"
#include "flags/shape_flags.h"
#include "flags/suite.h"

namespace wavebench {

/// The standard workloads, or else the user's own bank and sweep; each at every length asked for.
std::vector<Workload> chosen_workloads(const ShapeFlags& shapes);

/// Of a case that times the engine on that workload. `ran` is among them if another engine does any of the
/// work.
Labels labels_for(const EngineInfo& engine, const Workload& workload);

/// The `limit/`, `conv/`, `plan/` and `masks/` cases of those engines that use no GPU. `engines` must outlive
/// the cases.
std::vector<Case> conv_cases(const std::vector<EngineInfo>& engines, const ShapeFlags& shapes, Suite suite);

}  // namespace wavebench
