#include "gpu/gpu_engines.h"

#include <algorithm>

#include "gpu/filters.h"
#include "gpu/host/host_runtime.h"
#include "gpu/pipeline.h"

namespace wavebench::gpu {
namespace {

std::shared_ptr<Runtime> open_runtime_for(const DeviceEngineInfo& engine, const EngineOptions& options) {
  require_build(engine, options.device);
  try {
    return open_runtime(options);
  } catch (const Unavailable& reason) {
    if (options.device == Device::host || engine.only_on) throw;
    throw Unavailable(reason.what() + std::string("; --device host runs the kernels on the CPU"));
  }
}

template <Real T>
class GpuEngine : public EngineOf<T> {
 public:
  GpuEngine(const DeviceEngineInfo& engine, const Plan& plan, const PipelineOptions& options)
      : EngineOf<T>(plan),
        runtime_(open_runtime_for(engine, plan.options)),
        pipeline_(engine.name, DeviceBank<T>(runtime_, plan.bank), plan.samples, options) {}

  void compute(const Job<T>& job) override {
    const MaskBank& bank = this->plan().bank;
    const T* end = job.row(bank.size() - 1) + job.range.size() * bank.components();
    pipeline_.run(job.signal, job.range, {job.output, static_cast<std::size_t>(end - job.output)},
                  job.row_stride);
    suspicion_ = runtime_->take_suspicion();
  }

  std::string suspicion() const override { return suspicion_; }

 private:
  std::shared_ptr<Runtime> runtime_;
  Pipeline<T> pipeline_;
  std::string suspicion_;
};

EngineInfo behind_pipeline(const DeviceEngineInfo& engine) {
  std::vector<SettingInfo> settings = engine.settings;
  for (const SettingInfo& setting : pipeline_settings()) settings.push_back(setting);
  check_declared_settings(engine.name, settings);

  const auto plan = [engine, settings](const Plan& wanted) {
    const Settings values = complete_settings(engine.name, settings, wanted.options.settings);
    PipelineOptions options = pipeline_options(values);
    options.threads = wanted.options.threads;
    options.settings = select_settings(engine.settings, values);
    return with_precision(wanted.precision, [&]<Real T>(T) -> std::unique_ptr<Engine> {
      return std::make_unique<GpuEngine<T>>(engine, wanted, options);
    });
  };
  const auto variants = [only_on = engine.only_on](const EngineOptions& options) {
    const bool on_host = options.device == Device::host && only_on != Device::gpu;
    return on_host ? host::order_names() : std::vector<std::string>{};
  };
  EngineInfo info{.name = engine.name,
                  .description = engine.description,
                  .plan = plan,
                  .variants = variants,
                  .uses_gpu = true,
                  .cost_per_tap = engine.cost_per_tap,
                  .settings = settings,
                  .workers_by_settings = engine.workers};
  // For callers that know of no settings.
  info.workers = [info](const std::vector<std::int64_t>& lengths) { return info.workers_for(lengths, {}); };
  return info;
}

}  // namespace

std::vector<EngineInfo> gpu_engines() {
  std::vector<EngineInfo> engines;
  for (const DeviceEngineInfo& engine : device_engines()) engines.push_back(behind_pipeline(engine));
  return engines;
}

bool is_built_in_device_engine(std::string_view name) {
  return std::ranges::count(built_in_filters(), name, &DeviceEngineInfo::name) > 0;
}

}  // namespace wavebench::gpu
