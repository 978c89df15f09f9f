#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "bench/gpu/gpu_cases.h"
#include "bench/gpu/kernel_findings.h"
#include "bench/gpu/nvml_clocks.h"

namespace wavebench::gpu {
namespace {

std::string source_of_clocks(const DeviceProperties& device) {
  try {
    const NvmlClocks clocks(device.pci_bus_id);
    return "NVML";
  } catch (const Unavailable& reason) {
    return std::string("none: ") + reason.what();
  }
}

/// Whether the driver is told to compile PTX even where the build has machine code.
bool is_told_to_compile_ptx() {
  return std::ranges::any_of(std::array{"CUDA_FORCE_PTX_JIT", "CUDA_FORCE_JIT"}, [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && std::string_view(value) == "1";
  });
}

}  // namespace

void describe_gpu(Context& context, const EngineOptions& options) {
  std::optional<int> loaded_architecture;
  if (options.device == Device::gpu && why_no_gpu(options.device_index).empty()) {
    const DeviceProperties device = open_runtime(options)->properties();
    loaded_architecture = is_told_to_compile_ptx() ? 0 : device.code_architecture;
    context["gpu"] = device.name;
    context["gpu_arch"] = "sm_" + std::to_string(device.architecture);
    context["gpu_multiprocessors"] = std::int64_t{device.multiprocessors};
    context["gpu_memory_bytes"] = device.memory_bytes;
    context["gpu_l2_bytes"] = device.l2_bytes;
    context["gpu_clocks"] = source_of_clocks(device);
    context["cuda_driver_version"] = device.driver_version;
  }
  if (!cuda::toolkit_version().empty()) context["cuda_version"] = cuda::toolkit_version();
  add_ptxas_reports(context, cuda::kernel_resources(), loaded_architecture);
}

}  // namespace wavebench::gpu
