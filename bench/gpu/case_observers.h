// What looks on at every case of bench_gpu: the GPU's clocks, and a profiler.
#pragma once

#include <chrono>
#include <map>
#include <vector>

#include "bench/gpu/nvml_clocks.h"
#include "bench/harness/checked_calls.h"
#include "core/engine.h"

namespace wavebench::gpu {

/// Reads the clocks as a timed call ends, before the GPU idles through that call's checks. A round's first
/// call is always read, and later ones no more often than `interval`, since a reading can outlast a call.
class ClockObserver : public CallObserver {
 public:
  explicit ClockObserver(const NvmlClocks& clocks,
                         std::chrono::milliseconds interval = std::chrono::milliseconds(10))
      : clocks_(clocks), interval_(interval) {}

  void begin_round() override;
  void after_call() override;
  /// Adds the round's mean clocks and `throttled_share`, and the label `throttled` if any reading was.
  void describe(Findings& findings) const override;

 private:
  NvmlClocks clocks_;
  std::chrono::milliseconds interval_;
  std::chrono::steady_clock::time_point next_reading_{};
  std::map<std::string, std::vector<double>> readings_;  ///< By the counter that is their mean.
  std::set<std::string> reasons_;
};

/// The case with NVTX ranges round it and each of its calls, and with its clocks recorded where there is
/// NVML. With `profile`, a call also switches CUDA's profiler on and off. It must measure by CheckedCalls.
Case observed(Case item, const EngineOptions& options, bool profile);

}  // namespace wavebench::gpu
