// The plans of gpu-fft, the work that they count, and the kernels for split masks.
#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "bench/convolution/workloads.h"
#include "core/mask_recipes.h"
#include "core/signal.h"
#include "gpu/fft_planner.h"
#include "gpu/filters.h"
#include "gpu/host/host_runtime.h"
#include "tests/gpu/on_each_device.h"
#include "validate/output_check.h"

namespace wavebench::gpu {
namespace {

constexpr int h100_shared_bytes = 227 << 10;
constexpr int h100_multiprocessors = 132;

/// A standard workload's masks of 64 taps and more.
FftProblem fft_problem(std::string_view name, int value_bytes, int multiprocessors, int shared_bytes) {
  const std::vector<Workload> workloads = standard_workloads();
  const Workload& workload = *std::ranges::find(workloads, name, &Workload::name);
  FftProblem problem{workload.lengths, workload.is_complex ? 2 : 1,
                     value_bytes,      workload.samples,
                     multiprocessors,  shared_bytes};
  std::erase_if(problem.lengths, [](std::int64_t length) { return length < 64; });
  return problem;
}

FftWork planned_work(const FftProblem& problem) { return plan_ffts(problem).work(problem.samples); }

// With a forward transform for each part of each mask, it would be 75,759 transforms of 4096 points.
TEST(FftPlanner, LongNeedsUnderHalfTheTransformsOfUnsharedParts) {
  for (const int value_bytes : {4, 8}) {
    for (const int multiprocessors : {1, h100_multiprocessors}) {
      for (const int shared_bytes : {64 << 10, 99 << 10, h100_shared_bytes}) {
        const FftWork work = planned_work(fft_problem("long", value_bytes, multiprocessors, shared_bytes));
        EXPECT_LT(work.transforms, 38000);
        EXPECT_LT(work.points, 9000 * 4096);
      }
    }
  }
}

TEST(FftPlanner, KeepsTheOtherWorkloadsWithinTheirCounts) {
  const std::vector<std::tuple<std::string, std::int64_t, std::int64_t>> limits{
      {"morlet", 26191, 107'300'000},
      {"short", 5378, 9'800'000},
      {"complex", 31100, 72'400'000},
      {"random", 15733, 64'500'000},
      {"tiny", 37, 40'000}};
  for (const auto& [name, transforms, points] : limits) {
    for (const int value_bytes : {4, 8}) {
      const FftWork work =
          planned_work(fft_problem(name, value_bytes, h100_multiprocessors, h100_shared_bytes));
      EXPECT_LE(work.transforms, transforms) << name;
      EXPECT_LE(work.points, points) << name;
    }
  }
}

TEST(FftPlanner, PlacesEachMaskOnceAndSplitsOnlyLongOnes) {
  FftProblem problem = fft_problem("morlet", 4, h100_multiprocessors, h100_shared_bytes);
  problem.lengths.insert(problem.lengths.begin() + 5, 32769);
  const FftPlan plan = plan_ffts(problem);
  ASSERT_FALSE(plan.split_masks.empty());
  EXPECT_EQ(plan.split_masks.front(), 5);
  EXPECT_EQ(plan.split.longest.count(), 16);
  EXPECT_GT(problem.lengths[plan.split_masks.back()], 1900);
  std::vector<std::int64_t> masks = plan.split_masks;
  for (const PlannedGroup& group : plan.groups) {
    masks.insert(masks.end(), group.masks.begin(), group.masks.end());
    for (const std::int64_t mask : group.masks) EXPECT_LE(group.hop + problem.lengths[mask] - 1, group.size);
  }
  std::vector<std::int64_t> all(problem.lengths.size());
  std::iota(all.begin(), all.end(), 0);
  EXPECT_TRUE(std::ranges::is_permutation(masks, all));
  EXPECT_LE(plan.groups.size(), 20);
}

TEST(FftPlanner, GivesABlockTheTilesThatFitWhileEveryMultiprocessorHasWork) {
  const auto block_tiles = [](int value_bytes, int shared_bytes, std::int64_t samples) {
    return plan_ffts(fft_problem("long", value_bytes, h100_multiprocessors, shared_bytes))
        .split.pass(samples)
        .block_tiles;
  };
  EXPECT_EQ(block_tiles(4, h100_shared_bytes, 1 << 20), 8);
  EXPECT_EQ(block_tiles(4, 99 << 10, 1 << 20), 6);
  EXPECT_EQ(block_tiles(4, 64 << 10, 1 << 20), 4);
  EXPECT_EQ(block_tiles(8, h100_shared_bytes, 1 << 20), 4);
  EXPECT_EQ(block_tiles(8, 99 << 10, 1 << 20), 2);
  EXPECT_EQ(block_tiles(4, h100_shared_bytes, 1 << 15), 2);
}

TEST(FftPlanner, RefusesASizeThatDoesNotFit) {
  FftProblem problem = fft_problem("long", 8, 1, 64 << 10);
  problem.tuning.size = 4096;
  EXPECT_THROW(plan_ffts(problem), Unavailable);
}

struct FftRun {
  std::int64_t planned_samples;
  SampleRange range;
  Settings settings{};
};

/// Runs gpu-fft into rows that are not aligned, and checks them and the values between them.
template <Real T>
std::vector<T> checked_fft(const std::shared_ptr<Runtime>& runtime, const MaskBank& bank, const FftRun& run) {
  constexpr T untouched = 4242;
  const std::vector<T> signal = noise<T>(run.range.end + 700, 7);
  const std::int64_t stride = run.range.size() * bank.components() + 1;
  const DeviceBuffer<T> input = upload(runtime, signal);
  const DeviceBuffer<T> output = upload(runtime, std::vector<T>(bank.size() * stride, untouched));
  const auto filter = plan_filter("gpu-fft", DeviceBank<T>(runtime, bank), run.planned_samples, run.settings);
  const auto stream = runtime->make_stream();
  filter->enqueue({input.span()}, run.range, output.span(), stride, *stream);
  std::vector<T> values = download(output, *stream);
  const CheckResult result =
      check_output(bank, signal, values, {.range = run.range, .row_stride = stride, .threads = 1});
  EXPECT_TRUE(result.passed()) << describe(result);
  EXPECT_EQ(std::ranges::count(values, untouched), bank.size());
  return values;
}

/// For real and complex masks, in both precisions. Real masks get twice the samples, and so as many tiles.
void check_each_kind(const std::shared_ptr<Runtime>& runtime, const std::vector<std::int64_t>& lengths,
                     FftRun run) {
  for (const bool is_complex : {true, false}) {
    const MaskBank bank = random_bank(lengths, is_complex, 3);
    checked_fft<float>(runtime, bank, run);
    checked_fft<double>(runtime, bank, run);
    run.planned_samples *= 2;
    run.range.end += run.range.size();
  }
}

class SplitFfts : public OnEachDevice {};

// From 2 parts to 10, which is more than two batches. Even lengths have one tap more after the centre.
TEST_P(SplitFfts, TakeMasksRoundTheirPartsEnds) {
  check_each_kind(runtime, {64, 1023, 1024, 1025, 1026, 1027, 2049, 2050, 3074, 4097, 4099},
                  {1100, {1777, 2877}, {{"fft-size", 1024}, {"split-taps", 1}}});
}

TEST_P(SplitFfts, TakeMoreSamplesThanPlannedInPasses) {
  const int size = runtime->properties().max_shared_bytes > 64 << 10 ? 4096 : 1024;
  check_each_kind(runtime, {4500, 300}, {3000, {13, 9000}, {{"fft-size", size}}});
}

TEST_P(SplitFfts, TakeASignalFarShorterThanTheMask) { check_each_kind(runtime, {40000}, {5, {2, 3}}); }

WAVEBENCH_ON_EACH_DEVICE(SplitFfts);

// Eleven tiles, so that the last block has fewer than the others.
TEST(HostSplitFfts, GiveTheSameBitsInEveryOrderWithAnyTilesInABlock) {
  for (const bool is_complex : {false, true}) {
    const MaskBank bank = random_bank({2500, 70}, is_complex, 1);
    const std::int64_t samples = 11 * tile_samples(512, bank.components()) - 9;
    std::set<std::vector<float>> singles;
    std::set<std::vector<double>> doubles;
    for (int tiles = 1; tiles <= 8; ++tiles) {
      const auto runtime = host::open({.order = static_cast<host::Order>(tiles % 3)});
      const FftRun run{
          samples, {5, 5 + samples}, {{"fft-size", 1024}, {"split-taps", 1}, {"block-tiles", tiles}}};
      singles.insert(checked_fft<float>(runtime, bank, run));
      if (tiles <= 4) doubles.insert(checked_fft<double>(runtime, bank, run));
    }
    EXPECT_EQ(singles.size(), 1);
    EXPECT_EQ(doubles.size(), 1);
  }
}

TEST(HostSplitFfts, FillTheSharedMemoryOfEachGpu) {
  for (const int shared_bytes : {64 << 10, 99 << 10, h100_shared_bytes}) {
    check_each_kind(host::open({.order = host::Order::shuffled, .max_shared_bytes = shared_bytes}), {4200},
                    {16000, {301, 16301}});
  }
}

TEST(HostSplitFfts, CountTheirWorkThroughTheFilter) {
  const DeviceBank<float> bank(host::open(), random_bank({8193, 4097, 5}, false, 1));
  // Eight tiles in two blocks, of 4 parts and of 2. The segments reach three beyond the tiles.
  constexpr std::int64_t size = 4096;
  const Counters expected{{"fft_transforms", 11 + 2 * 8},
                          {"fft_points", (11 + 2 * 8) * size},
                          {"fft_products", size * 8 * (4 + 2)},
                          {"fft_loads", size * 2 * ((2 * 4 + 3) + (2 * 2 + 3))}};
  EXPECT_EQ(plan_filter("gpu-fft", bank, 8 * size)->counters(8 * size), expected);
}

// settings_test.cpp checks the output for each of these values.
TEST(FftSettings, EachChangesThePlan) {
  std::vector<std::int64_t> lengths{5000};
  for (std::int64_t length = 3000; length > 64; length = length * 9 / 10) lengths.push_back(length);
  const DeviceBank<float> bank(host::open(), random_bank(lengths, false, 1));
  const auto counters = [&](const Settings& settings) {
    return plan_filter("gpu-fft", bank, 1 << 20, settings)->counters(1 << 20);
  };
  const Counters usual = counters({});
  for (const SettingInfo& setting : fused_fft_settings()) {
    EXPECT_TRUE(std::ranges::any_of(setting.swept_values(), [&](std::int64_t value) {
      return counters({{setting.name, value}}) != usual;
    })) << setting.name;
  }
}

}  // namespace
}  // namespace wavebench::gpu
