#include <algorithm>

#include "bench/cpu/mask_measurement.h"
#include "bench/gpu/measurements.h"
#include "gpu/bank_generator.h"

namespace wavebench::gpu {
namespace {

template <Real T>
class GenerationMeasurement : public CheckedCalls {
 public:
  GenerationMeasurement(const std::shared_ptr<Runtime>& runtime, MaskSpec spec, BankLayout layout)
      : runtime_(runtime),
        spec_(std::move(spec)),
        layout_(layout),
        timer_(add_observer(std::make_unique<DeviceTimer>(runtime, Cache::cold))) {}

 private:
  // The memory is new, so there is no earlier output to leave.
  void renew(const Call& call) override {
    shuffle_scales(spec_, call);
    generator_ = std::make_unique<BankGenerator<T>>(runtime_, spec_, layout_);
    start_output(generator_->bank().values(), {.fill = call.fill.value_or(nan_byte)}, timer_.stream());
  }

  double call() override {
    return timer_.time([&] { generator_->enqueue(timer_.stream()); });
  }

  Findings check_all() override {
    const DeviceBank<T>& made = generator_->bank();
    const MaskBank bank = made.to_host(timer_.stream());
    check_bank(spec_, bank, precision_of<T>);
    if (made.layout() == BankLayout::padded) check_padding(made);
    return {.items = static_cast<double>(bank.total_taps()), .labels = {{"item", "tap"}}};
  }

  void check_padding(const DeviceBank<T>& bank) {
    const std::vector<T> values = download(bank.values(), timer_.stream());
    for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
      const auto row = values.begin() + bank.first_tap(mask) * bank.components();
      if (std::any_of(row + bank.length(mask) * bank.components(),
                      row + bank.max_length() * bank.components(), [](T value) { return value != 0; })) {
        throw WrongResult("the padding of mask " + std::to_string(mask) + " is not zero");
      }
    }
  }

  std::shared_ptr<Runtime> runtime_;
  MaskSpec spec_;
  BankLayout layout_;
  std::unique_ptr<BankGenerator<T>> generator_;
  DeviceTimer& timer_;
};

}  // namespace

std::unique_ptr<Measurement> measure_generation(const std::shared_ptr<Runtime>& runtime, const MaskSpec& spec,
                                                Precision precision, BankLayout layout) {
  return with_precision(precision, [&]<Real T>(T) -> std::unique_ptr<Measurement> {
    return std::make_unique<GenerationMeasurement<T>>(runtime, spec, layout);
  });
}

}  // namespace wavebench::gpu
