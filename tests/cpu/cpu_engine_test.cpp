// The conformance suite runs on the engine as planned in tests/engines. Here it also meets the paths that the
// planner would choose only for large cases.
#include "cpu/cpu_engine.h"

#include <gtest/gtest.h>
#include <malloc.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/buffer.h"
#include "core/error.h"
#include "core/mask_recipes.h"
#include "core/signal.h"
#include "cpu/kernels.h"
#include "validate/conformance.h"
#include "validate/output_check.h"

namespace wavebench::cpu {
namespace {

void expect_conformance(const Tuning& tuning, int threads, const std::string& case_filter) {
  const auto results =
      run_conformance(cpu_engine(tuning), {.engine = {.threads = threads}, .case_filter = case_filter});
  EXPECT_EQ(results.size(), 2 * vector_targets().size());
  for (const ConformanceResult& result : results) {
    EXPECT_GT(result.passed, 0);
    EXPECT_TRUE(result.skipped.empty());
    for (const CaseNote& note : result.failed) {
      ADD_FAILURE() << result.name() << " " << note.name << ": " << note.reason;
    }
  }
}

TEST(CpuEngine, ConformsWithStreamedBlocksOnSeveralThreads) {
  expect_conformance({.streaming_bytes = 0, .work_per_thread = 1, .forced_block = 128}, 3, "");
}

TEST(CpuEngine, ConformsWithTheStreamedFirKernelOnSeveralThreads) {
  for (const char* cases : {"samples:", "taps:", "one-"}) {
    expect_conformance({.streaming_bytes = 0, .work_per_thread = 1, .forced_block = -1}, 2, cases);
  }
}

class EveryTarget : public testing::TestWithParam<std::string> {
 protected:
  /// Several steps and a ragged end, into rows that start cache lines: the path of the benchmarks.
  template <Real T>
  static void expect_right_with_block(std::int64_t block, bool is_complex, bool streaming) {
    SCOPED_TRACE(testing::Message() << block << " points, complex " << is_complex << ", streaming "
                                    << streaming);
    const std::int64_t samples = 2 * block + 48;
    const MaskBank bank = random_bank({std::min<std::int64_t>(block / 2, 40), 7}, is_complex, 1);
    const auto signal = noise<T>(samples, 2);
    Buffer<T> output(samples * bank.size() * bank.components());
    std::fill_n(output.data(), output.size(), std::numeric_limits<T>::quiet_NaN());
    const Tuning tuning{.streaming_bytes = streaming ? 0 : std::int64_t{1} << 60, .forced_block = block};
    plan_engine({bank, samples, precision_of<T>, {.threads = 1, .variant = GetParam()}}, tuning)
        ->run(signal, output.span());
    EXPECT_LE(check_output(bank, signal, output.span(), {.zero_mean_noise = true, .threads = 1}).error_ratio,
              0.5);
  }
};

TEST_P(EveryTarget, EveryBlockSizeIsRight) {
  bool streaming = false;
  for (std::int64_t block = 128; block <= 65536; block *= 2) {
    for (const bool is_complex : {false, true}) {
      for (int turn = 0; turn < (block <= 4096 ? 2 : 1); ++turn) {
        streaming = !streaming;
        expect_right_with_block<float>(block, is_complex, streaming);
        expect_right_with_block<double>(block, is_complex, streaming);
      }
    }
    streaming = !streaming;
  }
}

// On narrow vectors, a large block is stored by the next transform: of its own row, or of the next mask's.
TEST_P(EveryTarget, LargeStreamedBlocksHaveTheBitsOfPlainOnes) {
  const auto expect_same = [&]<Real T>(T, bool is_complex) {
    constexpr std::int64_t samples = 40000;
    const MaskBank bank = random_bank(std::vector<std::int64_t>(9, 113), is_complex, 1);
    const auto signal = noise<T>(samples, 2);
    const auto run = [&](std::int64_t streaming_bytes) {
      Buffer<T> output(samples * bank.size() * bank.components());
      std::fill_n(output.data(), output.size(), std::numeric_limits<T>::quiet_NaN());
      plan_engine({bank, samples, precision_of<T>, {.threads = 1, .variant = GetParam()}},
                  {.streaming_bytes = streaming_bytes, .forced_block = 4096})
          ->run(signal, output.span());
      return output;
    };
    const Buffer<T> streamed = run(0);
    const Buffer<T> plain = run(std::int64_t{1} << 60);
    EXPECT_TRUE(std::ranges::equal(streamed.span(), plain.span()))
        << sizeof(T) << " bytes, complex " << is_complex;
  };
  for (const bool is_complex : {false, true}) {
    expect_same(float{}, is_complex);
    expect_same(double{}, is_complex);
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, EveryTarget, testing::ValuesIn(vector_targets()),
                         [](const auto& target) { return target.param; });

std::vector<float> run_with(int threads, std::int64_t offset) {
  const std::int64_t samples = 40000;
  const MaskBank bank = random_bank({3, 1500, 90, 91, 700, 2}, false, 3);
  std::vector<float> output(static_cast<std::size_t>(offset + samples * bank.size()));
  plan_engine({bank, samples, Precision::f32, {.threads = threads}},
              {.streaming_bytes = 0, .work_per_thread = 1})
      ->run(noise<float>(samples, 4), std::span(output).subspan(static_cast<std::size_t>(offset)));
  return {output.begin() + offset, output.end()};
}

TEST(CpuEngine, NoBitDependsOnThreadsOrAlignment) {
  const std::vector<float> serial = run_with(1, 0);
  for (const int threads : {2, 3, 17})
    EXPECT_TRUE(run_with(threads, threads) == serial) << threads << " threads";
}

TEST(CpuEngine, FinishesWhenOpenMpGivesFewerThreads) {
  std::vector<float> nested;
  omp_set_max_active_levels(1);
#pragma omp parallel num_threads(2)
#pragma omp single
  nested = run_with(4, 0);
  EXPECT_TRUE(nested == run_with(1, 0));
}

TEST(CpuEngine, WorkMemoryDoesNotGrowWithTheSignal) {
  const MaskBank bank = make_bank({.recipe = Recipe::table, .scales = parse_scales("1:128")});
  const auto allocated = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  const auto held_for = [&](std::int64_t samples) {
    const double before = allocated();
    const auto engine = plan_engine({bank, samples, Precision::f32, {.threads = 2}});
    return allocated() - before;
  };
  const double held = held_for(std::int64_t{1} << 20);
  if (held == 0) GTEST_SKIP() << "this allocator keeps no statistics";
  EXPECT_GT(held, 1e6);
  // A longer signal can move a mask to the next block size, and no more.
  EXPECT_LT(held_for(std::int64_t{10} << 20), 1.25 * held);
  EXPECT_LT(held_for(std::int64_t{1} << 40), 1.25 * held);
}

TEST(CpuEngine, NamesTheTargetsWhenAskedForAnother) {
  try {
    plan_engine({random_bank({3}, false, 0), 10, Precision::f32, {.variant = "mmx"}});
    FAIL() << "no error";
  } catch (const Unavailable& error) {
    EXPECT_NE(std::string(error.what()).find(vector_targets().front()), std::string::npos) << error.what();
  }
}

TEST(CpuEngine, EachTargetHasKernelsOfItsOwn) {
  std::vector<const void*> seen;
  for (const std::string& target : vector_targets()) {
    EXPECT_EQ(std::count(seen.begin(), seen.end(), &kernels_for<float>(target)), 0) << target;
    seen.push_back(&kernels_for<float>(target));
  }
  EXPECT_EQ(seen.front(), &kernels_for<float>(""));
}

// Every sample is as large as the largest, and sum|h| is no more than the mask's L2 norm: the rule has no
// slack.
TEST(CpuEngine, RandomSignsThroughOneDominantTapMeetTheRule) {
  std::vector<double> taps(16, 1e-5);
  taps[5] = 1.3;
  const MaskBank bank = MaskBank::from_real({taps, taps, taps, taps});
  std::vector<float> signal = noise<float>(1 << 18, 5);
  for (float& sample : signal) sample = std::copysign(1.0F, sample);
  std::vector<float> output(signal.size() * 4);
  plan_engine({bank, 1 << 18, Precision::f32, {.threads = 1}}, {})->run(signal, output);
  EXPECT_TRUE(check_output(bank, signal, output, {.zero_mean_noise = true, .threads = 1}).passed());
}

// The worst signal for the taps that are left out lines up with every one of them, and is zero elsewhere.
TEST(CpuEngine, DroppedTailsStayWithinANinthOfTheRuleOnTheWorstSignal) {
  std::vector<double> taps(2001, 0x1p-23 / 1000);
  taps[1000] = 1;
  std::vector<float> signal(taps.size(), 1);
  signal[1000] = 0;
  const MaskBank bank = MaskBank::from_real({taps});
  std::vector<float> output(signal.size());
  plan_engine({bank, 2001, Precision::f32}, {.forced_block = -1})->run(signal, output);
  const double truth = 2000 * taps[0];
  EXPECT_GT(output[1000], 0.49 * truth);  // Half of the tails fit the allowance; the rest must be applied.
  EXPECT_LE(std::abs(output[1000] - truth), 1.001 * 0x1p-23);
}

}  // namespace
}  // namespace wavebench::cpu
