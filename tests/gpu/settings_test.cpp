// The engines' run-time settings: that they take effect, and that every value of a sweep gives right output.
#include <gmock/gmock.h>

#include <limits>

#include "bench/gpu/tuning.h"
#include "core/mask_recipes.h"
#include "core/signal.h"
#include "engines/engines.h"
#include "gpu/device_registry.h"
#include "gpu/pipeline.h"
#include "tests/core/refusal.h"
#include "tests/gpu/on_each_device.h"
#include "validate/output_check.h"

namespace wavebench::gpu {
namespace {

class Tuned : public OnEachDevice {
 protected:
  /// The whole output, once it has passed its check.
  template <Real T>
  std::vector<T> output_of(const std::string& engine, const Settings& settings, const MaskBank& bank,
                           std::int64_t samples) {
    const std::vector<T> signal = noise<T>(samples, 5);
    std::vector<T> output(bank.size() * samples * bank.components(), std::numeric_limits<T>::quiet_NaN());
    const Device device = runtime->properties().is_host ? Device::host : Device::gpu;
    plan_engine(engine,
                {bank, samples, precision_of<T>, {.threads = 1, .device = device, .settings = settings}})
        ->run(signal, output);
    const CheckResult result = check_output(bank, signal, output, {.zero_mean_noise = true, .threads = 1});
    EXPECT_TRUE(result.passed()) << engine << testing::PrintToString(settings) << ": " << describe(result);
    return output;
  }
};

TEST_P(Tuned, EverySweptValueOfAnEngineIsRight) {
  std::size_t tried = 0;
  for (const DeviceEngineInfo& engine : device_engines()) {
    for (const Settings& settings : settings_to_time(engine.settings, {.sweeps = true})) {
      if (settings.empty()) continue;
      output_of<float>(engine.name, settings, random_bank({9, 64, 200, 513, 1500, 9000}, false, 1), 33001);
      output_of<double>(engine.name, settings, random_bank({127, 256, 4100}, true, 2), 9001);
      ++tried;
    }
  }
  EXPECT_GE(tried, 17);
}

// The signal is longer than the swept chunks, and the output larger than the smaller staging buffers. It is
// cut up to overlap its download only if small chunks are allowed.
TEST_P(Tuned, EverySweptValueOfThePipelineIsRight) {
  for (const Tuning& tuning : {Tuning{{}, true}, Tuning{{{"least-chunk-kib", {64}}}, true}}) {
    const std::vector<Settings> choices = settings_to_time(pipeline_settings(), tuning);
    EXPECT_GE(choices.size(), 6);
    for (const Settings& settings : choices)
      output_of<double>("gpu-tiered", settings, random_bank({3, 8}, false, 1), (1 << 18) + 99);
  }
}

// Transforms of other sizes round differently.
TEST_P(Tuned, TheSizeOfCufftsTransformsFollowsItsSettings) {
  const MaskBank bank = random_bank({200}, false, 1);
  const auto output = [&](const Settings& settings) {
    return output_of<float>("gpu-cufft", settings, bank, 40000);
  };
  EXPECT_TRUE(output({}) == output({{"least-fft-size", 1024}, {"fft-to-mask", 16}}));
  EXPECT_FALSE(output({}) == output({{"least-fft-size", 1024}}));
  EXPECT_FALSE(output({}) == output({{"fft-to-mask", 32}}));
}

TEST_P(Tuned, MasksBelowTheThresholdGoToTheTieredKernel) {
  const MaskBank bank = random_bank({200}, false, 1);
  const std::vector<float> summed = output_of<float>("gpu-tiered", {}, bank, 3000);
  for (const std::string engine : {"gpu-fft", "gpu-cufft"}) {
    for (const std::int64_t least : {200, 201}) {
      const Settings settings{{"least-fft-taps", least}};
      EXPECT_EQ(output_of<float>(engine, settings, bank, 3000) == summed, least == 201);
      EXPECT_THAT(find_engine(engine).workers_for({200}, settings),
                  testing::ElementsAre(least == 201 ? "gpu-tiered" : engine));
    }
  }
}

TEST_P(Tuned, SmallPassesOfCufftTakeLessMemoryAndAreRight) {
  const MaskBank bank = random_bank({64, 65, 66}, true, 1);
  constexpr std::int64_t samples = 100000;
  for (const std::int64_t mib : {1, 4}) output_of<double>("gpu-cufft", {{"pass-mib", mib}}, bank, samples);
  if (!runtime->properties().is_host) return;  // Other programs change what a GPU has free.
  const auto free_with = [&](std::int64_t mib) {
    const auto filter =
        plan_filter("gpu-cufft", DeviceBank<double>(runtime, bank), samples, {{"pass-mib", mib}});
    return runtime->free_bytes();
  };
  EXPECT_GT(free_with(1) - free_with(128), 4 << 20);
}

TEST_P(Tuned, BadSettingsAreRefusedWithWhatThereIs) {
  const DeviceBank<float> bank(runtime, random_bank({5}, false, 1));
  EXPECT_REFUSED(plan_filter("gpu-naive", bank, 9, {{"pass-mib", 1}}), "no setting 'pass-mib': it has none");
  EXPECT_REFUSED(plan_filter("gpu-cufft", bank, 9, {{"pass", 1}}), "it has pass-mib, least-fft-size");
  EXPECT_REFUSED(plan_filter("gpu-cufft", bank, 9, {{"pass-mib", 0}}), "it takes 1 to 2048");
  EXPECT_REFUSED(plan_filter("gpu-cufft", bank, 9, {{"least-fft-size", 3000}}), "one of 1024, 2048");
  EXPECT_REFUSED(plan_filter("gpu-fft", bank, 9, {{"least-fft-taps", 63}}), "it takes 64 or more");
}

WAVEBENCH_ON_EACH_DEVICE(Tuned);

TEST(SettingsToTime, AreTheDefaultsThenTheProductThenOneSweptSettingAtATime) {
  using Choices = std::vector<Settings>;
  const std::vector<SettingInfo> declared{{.name = "a", .default_value = 1, .sweep = {1, 2}},
                                          {.name = "b", .default_value = 5, .choices = {5, 6}}};
  const Settings defaults;
  EXPECT_EQ(settings_to_time(declared, {.values = {{"other", {1}}}}), Choices{defaults});
  EXPECT_EQ(settings_to_time(declared, {.sweeps = true}), (Choices{defaults, {{"a", 2}}, {{"b", 6}}}));
  EXPECT_EQ(settings_to_time(declared, {.values = {{"a", {1, 3}}, {"b", {6}}}}),
            (Choices{defaults, {{"a", 1}, {"b", 6}}, {{"a", 3}, {"b", 6}}}));
  EXPECT_EQ(settings_to_time(declared, {.values = {{"a", {3}}}, .sweeps = true}),
            (Choices{defaults, {{"a", 3}}, {{"a", 3}, {"b", 6}}}));
  EXPECT_REFUSED(
      settings_to_time(declared, {.values = {{"a", std::vector<std::int64_t>(101)}, {"b", {5, 6}}}}),
      "more than 200");
}

}  // namespace
}  // namespace wavebench::gpu
