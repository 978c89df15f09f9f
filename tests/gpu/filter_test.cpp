// What the conformance suite cannot reach through Engine: device pointers, chunks, budgets and thread orders.
#include <algorithm>
#include <limits>
#include <set>

#include "core/mask_recipes.h"
#include "core/signal.h"
#include "gpu/host/host_runtime.h"
#include "gpu/pipeline.h"
#include "tests/core/refusal.h"
#include "tests/gpu/on_each_device.h"
#include "validate/output_check.h"

namespace wavebench::gpu {
namespace {

using Lengths = std::vector<std::int64_t>;
const std::vector<std::string> engines{"gpu-naive", "gpu-tiered", "gpu-fft", "gpu-cufft"};

/// The whole output, once it has passed its check.
template <Real T>
std::vector<T> checked_run(const std::shared_ptr<Runtime>& runtime, const std::string& engine,
                           const MaskBank& bank, std::int64_t samples, const PipelineOptions& options = {}) {
  const std::vector<T> signal = noise<T>(samples, 5);
  std::vector<T> output(bank.size() * samples * bank.components(), std::numeric_limits<T>::quiet_NaN());
  Pipeline<T>(engine, DeviceBank<T>(runtime, bank), samples, options)
      .run(signal, {0, samples}, output, samples * bank.components());
  const CheckResult result = check_output(bank, signal, output, {.zero_mean_noise = true, .threads = 1});
  EXPECT_TRUE(result.passed()) << engine << ": " << describe(result);
  return output;
}

class Filters : public OnEachDevice {};

TEST_P(Filters, ChunksMeetAtEveryEdge) {
  for (const std::string& engine : engines) {
    checked_run<float>(runtime, engine, random_bank({1025, 2, 64}, false, 1), 1501,
                       {.chunk_samples = 300, .staging_bytes = 1000});
    checked_run<double>(runtime, engine, random_bank({8, 65}, true, 2), 2100,
                        {.chunk_samples = 1025, .staging_bytes = 16440});
    checked_run<double>(runtime, engine, random_bank({4, 9, 70}, true, 3), 20,
                        {.chunk_samples = 1, .staging_bytes = 8});
  }
}

TEST_P(Filters, TieredTakesEveryMixOfTiers) {
  for (const Lengths& lengths :
       {Lengths{1023, 1022, 1021, 1020, 1}, Lengths{1024, 2048}, Lengths{2047, 1025}}) {
    checked_run<float>(runtime, "gpu-tiered", random_bank(lengths, false, 1), 2561 + 600);
    checked_run<double>(runtime, "gpu-tiered", random_bank(lengths, true, 2), 1281 + 600);
  }
}

TEST_P(Filters, FusedFftTakesMasksRoundItsSizes) {
  for (const std::int64_t length : {993, 1024, 1025, 4065, 4066, 4096, 4097, 9000}) {
    checked_run<float>(runtime, "gpu-fft", random_bank({length, 3}, false, 1), 20);
    checked_run<float>(runtime, "gpu-fft", random_bank({length, length - 1}, true, 2), 9000);
  }
}

// The rule is at its tightest for a short mask with one dominant tap, on a signal whose peak is no more than
// its rms. A GPU rounds differently from the host layer, so there must be room to spare.
TEST_P(Filters, FftsHoldTheRuleOnASquareSignal) {
  constexpr std::int64_t samples = 60000;
  std::vector<float> signal = noise<float>(samples, 3);
  for (float& sample : signal) sample = sample < 0 ? -1 : 1;
  std::vector<std::vector<double>> masks{{0.9, 0.001}, {0.001, 0.6, 0}, std::vector(900, 0.5)};
  for (const std::size_t taps : {1, 2, 3, 63, 64, 65, 900}) masks.emplace_back(taps, 1e-5)[taps / 3] = 0.7;
  const MaskBank bank = MaskBank::from_real(masks);
  const std::vector<std::pair<std::string, Settings>> runs{
      {"gpu-fft", {}}, {"gpu-fft", {{"split-taps", 1}, {"fft-size", 4096}}}, {"gpu-cufft", {}}};
  for (const auto& [engine, settings] : runs) {
    std::vector<float> output(masks.size() * samples);
    Pipeline<float>(engine, DeviceBank<float>(runtime, bank), samples, {.settings = settings})
        .run(signal, {0, samples}, output, samples);
    const CheckResult result = check_output(bank, signal, output, {.threads = 1});
    EXPECT_LT(result.error_ratio, runtime->properties().is_host ? 0.7 : 1)
        << engine << ": " << describe(result);
  }
}

TEST_P(Filters, TakeDevicePointersAtAnyAlignment) {
  constexpr std::int64_t samples = 3000;
  constexpr SampleRange range{701, 2990};
  const std::vector<float> signal = noise<float>(samples, 1);
  const DeviceBuffer<float> on_device = upload(runtime, signal);
  for (const bool is_complex : {false, true}) {
    const MaskBank bank = random_bank({40, 1100, 3}, is_complex, 2);
    const std::int64_t row = range.size() * bank.components();
    const std::int64_t stride = row + 3;
    for (const std::string& engine : engines) {
      // Planned for fewer samples than it is given, and shown only the part of the signal that it needs.
      const auto filter = plan_filter(engine, DeviceBank<float>(runtime, bank), 500);
      const DeviceBuffer<float> output = upload(runtime, std::vector<float>(1 + 3 * stride, 42));
      filter->enqueue({on_device.span().from(151), 151}, range, output.span().from(1), stride, *stream);
      const std::vector<float> values = download(output, *stream);
      const CheckResult result = check_output(bank, signal, std::span(values).subspan(1),
                                              {.range = range, .row_stride = stride, .threads = 1});
      EXPECT_TRUE(result.passed()) << engine << ": " << describe(result);
      EXPECT_EQ(std::ranges::count(values, 42.0F), 1 + 3 * 3) << engine << " wrote between its rows";
    }
  }
}

TEST_P(Filters, RefuseBadArguments) {
  const DeviceBank<float> bank(runtime, random_bank({5, 5}, false, 1));
  const DeviceBuffer<float> signal(runtime, 100);
  const DeviceBuffer<float> output(runtime, 200);
  const auto filter = plan_filter("gpu-tiered", bank, 100);
  EXPECT_REFUSED(filter->enqueue({signal.span()}, {0, 101}, output.span(), 101, *stream), "too small");
  EXPECT_REFUSED(filter->enqueue({signal.span()}, {0, 100}, output.span(), 99, *stream), "stride");
  EXPECT_REFUSED(filter->enqueue({signal.span()}, {0, 50}, signal.span(), 50, *stream), "overlaps");
  EXPECT_REFUSED(filter->enqueue({}, {0, 50}, output.span(), 50, *stream), "device memory");
  EXPECT_REFUSED(plan_filter("cpu", bank, 100), "gpu-naive");
  EXPECT_REFUSED(Pipeline<float>("gpu-fft", bank, 100, {.chunk_samples = 0}), "above zero");
  EXPECT_THROW(Pipeline<float>("gpu-fft", bank, 100, {.memory_budget = 16}), Unavailable);
}

TEST_P(Filters, ChunksKeepToTheBudget) {
  const DeviceBank<float> bank(runtime, random_bank(Lengths(9, 1), false, 1));
  EXPECT_EQ(Pipeline<float>("gpu-naive", bank, 9 << 20).chunk_samples(), 1 << 20);
  // Two chunks, each a signal and nine rows.
  EXPECT_EQ(Pipeline<float>("gpu-naive", bank, 9 << 20, {.memory_budget = 80 << 12}).chunk_samples(),
            1 << 12);
}

WAVEBENCH_ON_EACH_DEVICE(Filters);

TEST(HostFilters, GiveTheSameBitsInEveryOrder) {
  for (const std::string& engine : engines) {
    for (const bool is_complex : {false, true}) {
      const MaskBank bank = random_bank({5, 120, 2100, 30, 31, 1000}, is_complex, 1);
      std::set<std::vector<float>> outputs;
      for (const host::Order order : {host::Order::forward, host::Order::reverse, host::Order::shuffled}) {
        outputs.insert(checked_run<float>(host::open({.order = order, .seed = 77}), engine, bank, 2700));
      }
      EXPECT_EQ(outputs.size(), 1) << engine;
    }
  }
}

TEST(HostFilters, WriteMoreThanTheDeviceHolds) {
  constexpr std::int64_t memory = 1 << 20;
  for (const std::string& engine : engines) {
    const auto output = checked_run<float>(host::open({.memory_bytes = memory}), engine,
                                           random_bank(Lengths(7, 64), false, 1), 90001);
    EXPECT_GT(output.size() * sizeof(float), 2 * memory);
  }
}

TEST(HostFilters, FitTheSharedMemoryOfTheOldestGpu) {
  for (const char* engine : {"gpu-tiered", "gpu-fft"}) {
    checked_run<double>(host::open({.max_shared_bytes = 64 << 10}), engine, random_bank({2500, 900}, true, 1),
                        5000);
  }
}

TEST(HostFilters, ShareWorkOutOverManyMultiprocessors) {
  Lengths lengths;
  for (std::int64_t i = 0; i < 40; ++i) lengths.push_back(55 + i * 7 % 40);
  for (const int multiprocessors : {1, 132}) {
    for (const char* engine : {"gpu-tiered", "gpu-fft"}) {
      checked_run<float>(host::open({.multiprocessors = multiprocessors}), engine,
                         random_bank(lengths, false, 1), 30000);
    }
  }
}

}  // namespace
}  // namespace wavebench::gpu
