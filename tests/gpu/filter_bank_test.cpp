#include <gtest/gtest.h>

#include "core/mask_recipes.h"
#include "core/signal.h"
#include "engines/engines.h"
#include "gpu/device_filter_bank.h"
#include "tests/gpu/on_each_device.h"

namespace wavebench::gpu {
namespace {

class FilterBankOnDevice : public OnEachDevice {
 protected:
  template <Real T>
  void expect_the_hosts_rows(bool is_complex, const Reduction& reduction, EdgeRule rule) {
    constexpr std::int64_t signals = 2;
    const Device device = runtime->properties().is_host ? Device::host : Device::gpu;
    const BatchPlan batch{{random_bank({4, 90, 1}, is_complex, 1), 301, precision_of<T>, {.device = device}},
                          reduction,
                          signals};
    const std::vector<T> input = noise<T>(signals * batch.plan.samples, 2);
    const std::int64_t row = batch.columns() * batch.components();
    std::vector<T> expected(signals * 3 * row);
    FilterBank(find_engine("direct"), batch, rule).run<T>(input, {expected.data(), row, signals * row}, [] {
    });

    DeviceFilterBank<T> bank("gpu-tiered", batch, rule);
    const DeviceBuffer<T> given = upload(bank.runtime(), input);
    const DeviceBuffer<T> output(bank.runtime(), std::ssize(expected));
    bank.run({given.data(), input.size()}, {output.data(), row, signals * row}, [] {});
    const std::vector<T> found = download(output, *bank.runtime()->make_stream());
    const double limit = 20 * epsilon(precision_of<T>) * std::ranges::max(expected);
    for (std::size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], expected[i], limit) << "value " << i;
  }
};

TEST_P(FilterBankOnDevice, PadsAndReducesAsTheHostDoes) {
  for (const bool is_complex : {false, true}) {
    expect_the_hosts_rows<float>(is_complex, {}, EdgeRule::reflect);
    expect_the_hosts_rows<double>(is_complex, {7}, EdgeRule::wrap);
    expect_the_hosts_rows<float>(is_complex, {1, OutputKind::magnitude}, EdgeRule::zeros);
    expect_the_hosts_rows<double>(is_complex, {4, OutputKind::magnitude}, EdgeRule::edge);
    expect_the_hosts_rows<float>(is_complex, {2, OutputKind::power}, EdgeRule::symmetric);
  }
}

WAVEBENCH_ON_EACH_DEVICE(FilterBankOnDevice);

}  // namespace
}  // namespace wavebench::gpu
