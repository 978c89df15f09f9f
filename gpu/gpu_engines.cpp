#include "gpu/gpu_engines.h"

#include "gpu/filters.h"
#include "gpu/host/host_runtime.h"
#include "gpu/pipeline.h"

namespace wavebench::gpu {
namespace {

template <Real T>
class GpuEngine : public EngineOf<T> {
 public:
  GpuEngine(const std::string& name, const Plan& plan)
      : EngineOf<T>(plan),
        pipeline_(name, DeviceBank<T>(open_runtime(plan.options), plan.bank), plan.samples,
                  {.threads = plan.options.threads}) {}

  void compute(const Job<T>& job) override {
    const MaskBank& bank = this->plan().bank;
    const T* end = job.row(bank.size() - 1) + job.range.size() * bank.components();
    pipeline_.run(job.signal, job.range, {job.output, static_cast<std::size_t>(end - job.output)},
                  job.row_stride);
  }

 private:
  Pipeline<T> pipeline_;
};

EngineInfo describe(const std::string& name, const std::string& description, bool cost_per_tap) {
  const auto plan = [name](const Plan& wanted) {
    return with_precision(wanted.precision, [&]<Real T>(T) -> std::unique_ptr<Engine> {
      return std::make_unique<GpuEngine<T>>(name, wanted);
    });
  };
  const auto variants = [](const EngineOptions& options) {
    return options.device == Device::host ? host::order_names() : std::vector<std::string>{};
  };
  return {.name = name,
          .description = description,
          .plan = plan,
          .variants = variants,
          .uses_gpu = true,
          .cost_per_tap = cost_per_tap,
          .workers = std::bind_front(kernels_for, name)};
}

}  // namespace

std::vector<EngineInfo> gpu_engines() {
  return {
      describe("gpu-naive", "CUDA baseline: a thread for each output, reading global memory", true),
      describe("gpu-tiered", "CUDA direct sums from shared memory, long masks as centre and sidelobes", true),
      describe("gpu-fft", "CUDA overlap-save, fused into one kernel", false),
      describe("gpu-cufft", "CUDA baseline: batched overlap-save on cuFFT (on the host layer, FFTW)", false)};
}

}  // namespace wavebench::gpu
