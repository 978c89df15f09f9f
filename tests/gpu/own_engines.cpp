// GPU engines as a user registers them, which borrow the built-in kernels. WAVEBENCH_TEST_MISTAKE adds one
// that is wrongly registered.
#include <cstdlib>
#include <string>

#include "engines/engines.h"
#include "gpu/device_registry.h"

namespace wavebench::gpu {
namespace {

template <Real T>
class OwnFilter : public DeviceFilter<T> {
 public:
  explicit OwnFilter(const DevicePlan<T>& plan)
      : DeviceFilter<T>(plan.bank),
        lost_(plan.settings.at("lost")),
        inner_(plan_filter(plan.settings.at("method") == 1 ? "gpu-naive" : "gpu-tiered", plan.bank,
                           plan.samples)) {}

 private:
  void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) override {
    inner_->enqueue(signal, {output.begin, output.begin + output.count - lost_}, output.values, output.stride,
                    stream);
  }

  std::int64_t lost_;
  std::unique_ptr<DeviceFilter<T>> inner_;
};

DeviceEngineInfo own_build(const std::string& name, Device device) {
  const auto plan = [device]<Real T>(const DevicePlan<T>& wanted) {
    if (wanted.bank.runtime()->properties().is_host != (device == Device::host))
      throw Error("the wrong build was planned");
    return std::make_unique<OwnFilter<T>>(wanted);
  };
  return {.name = name,
          .plan = plan,
          .settings = {{.name = "method", .description = "1 is naive", .default_value = 2, .choices = {1, 2}},
                       {.name = "lost", .description = "samples left unwritten", .most = 1}},
          .only_on = device};
}

bool register_own_engines() {
  register_device_engine(own_build("own", Device::gpu));
  register_device_engine(own_build("own", Device::host));
  register_device_engine(own_build("own-host", Device::host));
  register_device_engine(own_build("own-gpu", Device::gpu));
  register_engine({.name = "own-old",
                   .plan = [](const Plan& plan) { return plan_engine("direct", plan); },
                   .uses_gpu = true});

  const char* variable = std::getenv("WAVEBENCH_TEST_MISTAKE");
  if (variable == nullptr) return true;
  const std::string mistake = variable;
  DeviceEngineInfo wrong =
      own_build(mistake.starts_with("name=") ? mistake.substr(5) : "wrong", Device::host);
  if (mistake.starts_with("setting=")) wrong.settings[0].name = mistake.substr(8);
  if (mistake == "default") wrong.settings[0].default_value = 3;
  if (mistake == "sweep") wrong.settings[0].sweep = {3};
  if (mistake == "planner") wrong.plan = {};
  if (mistake == "unlike") {
    wrong.name = "own-gpu";
    wrong.settings.pop_back();
  }
  return register_device_engine(wrong);
}

const bool registered = register_own_engines();

}  // namespace
}  // namespace wavebench::gpu
