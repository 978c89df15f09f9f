// The tuned engine. docs/performance.md explains its design.
#pragma once

#include <cstdint>
#include <memory>

#include "core/registry.h"

namespace wavebench::cpu {

/// Choices that the engine makes by size. Tests move them, to reach every path with small cases.
struct Tuning {
  /// Outputs at least this large bypass the caches: they would not stay there, and would push the tables out.
  std::int64_t streaming_bytes = std::int64_t{16} << 20;
  /// The least work, in the planner's vector operations, that repays waking a thread (about 10 microseconds).
  double work_per_thread = 1e5;
  /// If not 0, every mask that fits uses blocks of this many points. If negative, every mask uses the FIR
  /// kernel.
  std::int64_t forced_block = 0;
};

std::unique_ptr<Engine> plan_engine(const Plan& plan, const Tuning& tuning = {});

/// The `cpu` engine. Its variants are the vector targets that this processor can run.
EngineInfo cpu_engine(const Tuning& tuning = {});

}  // namespace wavebench::cpu
