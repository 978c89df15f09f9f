// A GPU's clocks, from NVML. That library comes with the driver, so it is loaded at run time, and the build
// needs nothing of it.
#pragma once

#include <optional>
#include <set>
#include <string>

namespace wavebench::gpu {

/// Each part is unset if this GPU does not report it.
struct ClockReading {
  std::optional<double> sm_mhz{};
  std::optional<double> memory_mhz{};
  /// What holds the clocks down, such as "power cap". Idleness and the user's own settings do not count.
  std::optional<std::set<std::string>> throttling{};
};

class NvmlClocks {
 public:
  /// Finds the GPU by its place on the bus, since NVML and CUDA number GPUs differently. Throws Unavailable,
  /// with the reason, if there is no NVML or it does not know that GPU.
  explicit NvmlClocks(const std::string& pci_bus_id, const std::string& library = "libnvidia-ml.so.1");

  ClockReading read() const;

 private:
  void* device_ = nullptr;
  int (*get_clock_)(void* device, int clock, unsigned* mhz) = nullptr;
  int (*get_reasons_)(void* device, unsigned long long* reasons) = nullptr;
};

}  // namespace wavebench::gpu
