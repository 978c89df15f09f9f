#include "bench/gpu/nvml_clocks.h"

#include <dlfcn.h>

#include <array>
#include <initializer_list>
#include <utility>

#include "core/error.h"

namespace wavebench::gpu {
namespace {

// Values of nvmlReturn_t and nvmlClockType_t.
constexpr int nvml_success = 0;
constexpr int nvml_sm_clock = 1;
constexpr int nvml_memory_clock = 2;

// Bits of nvmlClocksEventReasons. Left out are 0x1, idle, and 0x2 and 0x100, which are settings.
constexpr auto throttling_reasons = std::to_array<std::pair<unsigned long long, const char*>>({
    {0x4, "power cap"},
    {0x8, "hardware slowdown"},
    {0x10, "sync boost"},
    {0x20, "temperature"},
    {0x40, "temperature"},
    {0x80, "power brake"},
});

/// Sets `function` to the first of those that the library has.
template <class Function>
void find_nvml_function(void* library, Function*& function, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    if (function != nullptr) return;
  }
  throw Unavailable(std::string("the NVML that was found has no ") + *names.begin());
}

}  // namespace

// The library is never shut down or unloaded, so only a process's first case waits for it to start.
NvmlClocks::NvmlClocks(const std::string& pci_bus_id, const std::string& library) {
  void* nvml = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (nvml == nullptr) throw Unavailable("cannot load " + library);
  int (*start)() = nullptr;
  int (*find_device)(const char* pci_bus_id, void** device) = nullptr;
  const char* (*error_text)(int status) = nullptr;
  find_nvml_function(nvml, start, {"nvmlInit_v2"});
  find_nvml_function(nvml, find_device, {"nvmlDeviceGetHandleByPciBusId_v2"});
  find_nvml_function(nvml, error_text, {"nvmlErrorString"});
  find_nvml_function(nvml, get_clock_, {"nvmlDeviceGetClockInfo"});
  // Older drivers have only the second name, which newer ones deprecate.
  find_nvml_function(nvml, get_reasons_,
                     {"nvmlDeviceGetCurrentClocksEventReasons", "nvmlDeviceGetCurrentClocksThrottleReasons"});
  const auto require = [&](int status, const std::string& failure) {
    if (status != nvml_success) throw Unavailable(failure + ": " + error_text(status));
  };
  require(start(), "NVML cannot start");
  require(find_device(pci_bus_id.c_str(), &device_), "NVML cannot find the GPU at " + pci_bus_id);
}

ClockReading NvmlClocks::read() const {
  ClockReading reading;
  if (unsigned long long bits = 0; get_reasons_(device_, &bits) == nvml_success) {
    std::set<std::string>& reasons = reading.throttling.emplace();
    for (const auto& [bit, reason] : throttling_reasons) {
      if ((bits & bit) != 0) reasons.insert(reason);
    }
  }
  unsigned mhz = 0;
  if (get_clock_(device_, nvml_sm_clock, &mhz) == nvml_success) reading.sm_mhz = mhz;
  if (get_clock_(device_, nvml_memory_clock, &mhz) == nvml_success) reading.memory_mhz = mhz;
  return reading;
}

}  // namespace wavebench::gpu
