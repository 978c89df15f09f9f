#include "bench/gpu/kernel_findings.h"

#include <algorithm>
#include <string>

namespace wavebench::gpu {

using std::to_string;

void add_kernels(Findings& findings, std::span<const KernelUse> kernels) {
  for (const KernelUse& use : kernels) {
    // Instances of one template may have one name.
    std::string key = "kernel/" + use.name;
    for (int number = 2; findings.labels.contains(key); ++number)
      key = "kernel/" + use.name + " #" + to_string(number);
    findings.labels[key] =
        "registers=" + to_string(use.registers) + " shared=" + to_string(use.static_shared_bytes) +
        " dynamic_shared=" + to_string(use.dynamic_shared_bytes) + " local=" + to_string(use.local_bytes) +
        " arch=sm_" + to_string(use.architecture) + " ptx=compute_" + to_string(use.ptx_architecture);
    const auto keep_most = [&](const char* counter, double value) {
      findings.counters[counter] = std::max(findings.counters[counter], value);
    };
    keep_most("registers", use.registers);
    keep_most("dynamic_shared_bytes", use.dynamic_shared_bytes);
    keep_most("local_bytes", use.local_bytes);
  }
}

void add_ptxas_reports(Context& context, std::span<const cuda::KernelResources> reports,
                       std::optional<int> loaded_architecture) {
  if (reports.empty()) return;
  const int architecture = loaded_architecture.value_or(
      std::ranges::max_element(reports, {}, &cuda::KernelResources::architecture)->architecture);
  context["ptxas_arch"] = "none";
  for (const cuda::KernelResources& report : reports) {
    if (report.architecture != architecture) continue;
    context["ptxas_arch"] = "sm_" + to_string(architecture);
    context["ptxas/" + report.kernel] =
        "registers=" + to_string(report.registers) + " shared=" + to_string(report.shared_bytes) +
        " stack=" + to_string(report.stack_bytes) + " spills=" + to_string(report.spill_bytes);
  }
}

}  // namespace wavebench::gpu
