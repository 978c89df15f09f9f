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
Labels labels_for(const EngineInfo& engine, const Workload& workload, const Settings& settings = {});

/// The `limit/`, `conv/`, `plan/` and `masks/` cases of the engines, which must outlive them. One that uses a
/// GPU gets only `conv/` cases that are skipped.
std::vector<Case> conv_cases(const std::vector<EngineInfo>& engines, const ShapeFlags& shapes, Suite suite);

}  // namespace wavebench
