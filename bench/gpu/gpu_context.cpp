#include <algorithm>
#include <limits>

#include "bench/gpu/gpu_cases.h"
#include "gpu/cuda/cuda_build.h"

namespace wavebench::gpu {
namespace {

using std::to_string;

/// A device runs the newest build that is no newer than itself.
void describe_kernels(Context& context, int device_architecture) {
  const std::vector<cuda::KernelResources> records = cuda::kernel_resources();
  int architecture = 0;
  for (const auto& record : records) {
    if (record.architecture <= device_architecture)
      architecture = std::max(architecture, record.architecture);
  }
  for (const auto& record : records) {
    if (record.architecture != architecture) continue;
    context["ptxas_arch"] = "sm_" + to_string(architecture);
    context["ptxas/" + record.kernel] =
        "registers=" + to_string(record.registers) + " shared=" + to_string(record.shared_bytes) +
        " stack=" + to_string(record.stack_bytes) + " spills=" + to_string(record.spill_bytes);
  }
}

}  // namespace

void describe_gpu(Context& context, const EngineOptions& options) {
  int architecture = std::numeric_limits<int>::max();
  if (options.device == Device::gpu && why_no_gpu(options.device_index).empty()) {
    const DeviceProperties device = open_runtime(options)->properties();
    architecture = device.architecture;
    context["gpu"] = device.name;
    context["gpu_arch"] = "sm_" + to_string(architecture);
    context["gpu_multiprocessors"] = std::int64_t{device.multiprocessors};
    context["gpu_memory_bytes"] = device.memory_bytes;
    context["gpu_l2_bytes"] = device.l2_bytes;
    context["cuda_driver_version"] = device.driver_version;
  }
  if (!cuda::toolkit_version().empty()) context["cuda_version"] = cuda::toolkit_version();
  describe_kernels(context, architecture);
}

}  // namespace wavebench::gpu
