// All of gpu-cufftdx but cuFFTDx itself, on the host layer.
#include <gmock/gmock.h>

#include "core/mask_recipes.h"
#include "core/signal.h"
#include "gpu/host/host_runtime.h"
#include "gpu/pipeline.h"
#include "validate/output_check.h"

namespace wavebench::gpu {
namespace {

using testing::ElementsAre;

/// Checks a run over part of a signal, and returns the kernels that it launched.
template <Real T>
std::vector<std::string> kernels_of_run(const MaskBank& bank, const Settings& settings = {},
                                        int shared_bytes = 64 << 10) {
  constexpr SampleRange range{33, 3900};
  const auto runtime = host::open({.order = host::Order::shuffled, .max_shared_bytes = shared_bytes});
  const auto stream = runtime->make_stream();
  const std::vector<T> signal = noise<T>(4000, 1);
  const std::int64_t stride = range.size() * bank.components();
  const DeviceBuffer<T> samples = upload(runtime, signal);
  const DeviceBuffer<T> output(runtime, bank.size() * stride);
  const auto filter = plan_filter("plain-block", DeviceBank<T>(runtime, bank), range.size(), settings);
  filter->enqueue({samples.span()}, range, output.span(), stride, *stream);
  const CheckResult result =
      check_output(bank, signal, download(output, *stream), {.range = range, .threads = 1});
  EXPECT_TRUE(result.passed()) << describe(result);
  std::vector<std::string> names;
  for (const KernelUse& kernel : stream->noted_kernels()) names.push_back(kernel.name);
  return names;
}

TEST(BlockConvolution, IsRightAtEverySizeAndInEveryGroup) {
  for (const bool is_complex : {false, true}) {
    const MaskBank bank = random_bank({64, 1537, 3, 65, 1000, 100, 301, 700, 702, 1024}, is_complex, 1);
    EXPECT_THAT(kernels_of_run<float>(bank, {{"group-masks", 2}}),
                testing::IsSupersetOf({"plain_2048_f32_fused", "plain_512_f32_fused", "tiered_centres_f32"}));
    EXPECT_THAT(kernels_of_run<double>(random_bank({385, 64, 384, 99, 70}, is_complex, 2)),
                ElementsAre("plain_512_f64_fused"));
  }
}

TEST(BlockConvolution, TakesTheCheapestSizeOrTheOneThatWasSet) {
  const MaskBank bank = random_bank({130}, false, 1);
  EXPECT_THAT(kernels_of_run<float>(bank), ElementsAre("plain_512_f32_fused"));
  EXPECT_THAT(kernels_of_run<float>(bank, {}, 4096), ElementsAre("plain_256_f32_fused"));
  EXPECT_THAT(kernels_of_run<float>(bank, {{"block-fft-size", 2048}}), ElementsAre("plain_2048_f32_fused"));
  EXPECT_THAT(kernels_of_run<float>(random_bank({194}, false, 1), {{"block-fft-size", 256}}),
              ElementsAre("plain_512_f32_fused"));
}

TEST(BlockConvolution, SaysWhichMasksAreTooLong) {
  const auto refuses = [](const char* text) {
    return testing::ThrowsMessage<Unavailable>(testing::HasSubstr(text));
  };
  EXPECT_THAT([] { kernels_of_run<float>(random_bank({1538}, false, 1)); }, refuses("FFT takes 1537"));
  EXPECT_THAT([] { kernels_of_run<float>(random_bank({386}, false, 1), {}, 8192); },
              refuses("FFT takes 385"));
  EXPECT_THAT([] { kernels_of_run<double>(random_bank({386}, false, 1)); },
              refuses("386 taps is too long: in f64"));
}

}  // namespace
}  // namespace wavebench::gpu
