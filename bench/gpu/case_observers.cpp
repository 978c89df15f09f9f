#include "bench/gpu/case_observers.h"

#include <memory>
#include <numeric>
#include <optional>

#include "core/text.h"
#include "gpu/cuda/profiler.h"
#include "gpu/runtime.h"

namespace wavebench::gpu {
namespace {

class ProfilerObserver : public CallObserver {
 public:
  ProfilerObserver(const std::string& case_name, bool switches_profiler)
      : case_range_(case_name), switches_profiler_(switches_profiler) {}

  void before_call(const Call& call) override {
    if (switches_profiler_) cuda::start_profiler();
    call_range_.emplace(call.index == 0 ? "first call" : "timed call");
  }

  void after_call() override {
    call_range_.reset();
    if (switches_profiler_) cuda::stop_profiler();
  }

 private:
  cuda::ProfilerRange case_range_;
  std::optional<cuda::ProfilerRange> call_range_;
  bool switches_profiler_;
};

/// Nothing without NVML. The context's `gpu_clocks` then gives the reason.
std::optional<NvmlClocks> find_clocks(const EngineOptions& options) {
  try {
    return NvmlClocks(open_runtime(options)->properties().pci_bus_id);
  } catch (const Unavailable&) {
    return std::nullopt;
  }
}

}  // namespace

void ClockObserver::begin_round() {
  readings_.clear();
  reasons_.clear();
  next_reading_ = {};
}

void ClockObserver::after_call() {
  if (std::chrono::steady_clock::now() < next_reading_) return;
  const ClockReading reading = clocks_.read();
  next_reading_ = std::chrono::steady_clock::now() + interval_;
  if (reading.sm_mhz) readings_["sm_clock_mhz"].push_back(*reading.sm_mhz);
  if (reading.memory_mhz) readings_["memory_clock_mhz"].push_back(*reading.memory_mhz);
  if (reading.throttling) {
    readings_["throttled_share"].push_back(reading.throttling->empty() ? 0 : 1);
    reasons_.insert(reading.throttling->begin(), reading.throttling->end());
  }
}

void ClockObserver::describe(Findings& findings) const {
  for (const auto& [counter, values] : readings_) {
    findings.counters[counter] =
        std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  }
  if (!reasons_.empty()) findings.labels["throttled"] = join({reasons_.begin(), reasons_.end()}, ", ");
}

Case observed(Case item, const EngineOptions& options, bool profile) {
  item.prepare = [prepare = item.prepare, name = item.name, options, profile] {
    const bool is_on_gpu = options.device == Device::gpu && why_no_gpu(options.device_index).empty();
    auto profiler = std::make_unique<ProfilerObserver>(name, profile && is_on_gpu);  // So it covers planning.
    std::unique_ptr<Measurement> measurement = prepare();
    auto& calls = dynamic_cast<CheckedCalls&>(*measurement);
    if (const auto clocks = is_on_gpu && !profile ? find_clocks(options) : std::nullopt)
      calls.add_observer(std::make_unique<ClockObserver>(*clocks));
    calls.add_observer(std::move(profiler));
    return measurement;
  };
  return item;
}

}  // namespace wavebench::gpu
