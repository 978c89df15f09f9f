// The engines in tests/gpu/styles, which are written as users write CUDA, under the conformance suite.
#include <gmock/gmock.h>

#include "engines/engines.h"
#include "gpu/device_filter.h"
#include "validate/conformance.h"

namespace wavebench::gpu {
namespace {

std::string test_name(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

class SoundStyle : public testing::TestWithParam<std::string> {
 protected:
  static void expect_passes(const ConformanceOptions& options) {
    for (const ConformanceResult& result : run_conformance(find_engine(GetParam()), options)) {
      EXPECT_EQ(result.verdict(), Verdict::passed) << result.name();
      EXPECT_THAT(result.skipped, testing::IsEmpty()) << result.name();
      for (const CaseNote& failure : result.failed)
        ADD_FAILURE() << result.name() << ' ' << failure.name << ": " << failure.reason;
    }
  }
};

// The whole suite would take minutes. These have masks longer than the signal, several blocks and several
// chunks.
TEST_P(SoundStyle, PassesOnTheHostLayer) {
  for (const char* name : {"samples:1/", "samples:33/", "samples:257/real"}) {
    expect_passes({.engine = {.device = Device::host}, .case_filter = name});
  }
  expect_passes({.engine = {.device = Device::host, .variant = "shuffled"},
                 .precisions = {Precision::f32},
                 .case_filter = "far-longer-masks/complex"});
}

TEST_P(SoundStyle, PassesOnAGpu) {
  if (const std::string why = why_no_gpu(); !why.empty()) GTEST_SKIP() << why;
  expect_passes({.case_filter = "samples:"});
}

INSTANTIATE_TEST_SUITE_P(, SoundStyle,
                         testing::Values("constant-taps", "grid-2d", "warp-reduction", "atomic-sum",
                                         "vector-loads"),
                         [](const auto& test) { return test_name(test.param); });

TEST(DeviceEngine, CutsARunThatIsLongerThanItsPlan) {
  const auto runtime = open_runtime({.device = Device::host});
  const auto stream = runtime->make_stream();
  const auto filter =
      plan_filter("grid-2d", DeviceBank<float>(runtime, MaskBank::from_real({{1, 1, 0}, {2}})), 2);
  const auto signal = upload(runtime, std::vector<float>{1, 2, 3, 4, 5});
  const DeviceBuffer<float> output(runtime, 10);
  filter->enqueue({signal.span()}, {0, 5}, output.span(), 5, *stream);
  EXPECT_THAT(download(output, *stream), testing::ElementsAre(3, 5, 7, 9, 5, 2, 4, 6, 8, 10));
}

struct Planted {
  std::string engine;
  std::int64_t fault;  ///< In the engine's own enum.
  std::string name;
  std::string message;
  std::string conformance_case = "samples:257/real";

  friend std::ostream& operator<<(std::ostream& out, const Planted& planted) { return out << planted.name; }
};

class FaultyStyle : public testing::TestWithParam<Planted> {};

TEST_P(FaultyStyle, FailsInEveryOrderAndSaysWhy) {
  const Planted& planted = GetParam();
  const auto results =
      run_conformance(find_engine(planted.engine),
                      {.engine = {.device = Device::host, .settings = {{"fault", planted.fault}}},
                       .precisions = {Precision::f32},
                       .case_filter = planted.conformance_case});
  ASSERT_EQ(results.size(), 3);
  for (const ConformanceResult& result : results) {
    ASSERT_EQ(result.failed.size(), 1) << result.name();
    EXPECT_THAT(result.failed[0].reason, testing::ContainsRegex(planted.message)) << result.name();
  }
}

const Planted planted_faults[] = {
    {"constant-taps", 1, "missing_barrier",
     "of dynamic shared memory at constant_taps.cuh:[0-9]+, .* add __syncthreads"},
    {"constant-taps", 2, "short_halo",
     "period of 128 samples.* thread 127 read element [0-9]+ of dynamic shared memory .* nothing had written",
     "samples:2049/real"},
    {"constant-taps", 3, "small_tile", "overran dynamic shared memory .*: it wrote element 158 of 158"},
    {"constant-taps", 4, "piece_too_large",
     "2052 bytes overruns its destination, piece<float>, which has 2048", "only-long-masks/real"},
    {"constant-taps", 5, "reads_past_the_taps", "overran piece<float> .*: it read element 512 of 512",
     "only-long-masks/real"},
    {"grid-2d", 1, "no_left_edge",
     "block \\(., ., 0\\): thread \\(.*\\) overran the signal at grid_2d.cuh:[0-9]+: it read element -1 of "
     "257"},
    {"grid-2d", 2, "no_right_edge", "overran the signal .*: it read element [0-9]+ of 257"},
    {"grid-2d", 3, "no_mask_guard", "overran the offsets"},
    {"grid-2d", 4, "no_sample_guard", "overran the output|wrote an element that block"},
    {"grid-2d", 5, "masks_share_a_row", "of the output .*, which thread \\(.*\\) wrote with no barrier"},
    {"warp-reduction", 1, "missing_barrier", "of __shared__ sums .* add __syncthreads"},
    {"warp-reduction", 2, "idle_lanes_skip_the_shuffle",
     "divergent barrier: .* is at the warp vote .* is at the block barrier"},
    {"warp-reduction", 3, "idle_lanes_leave", "no part of the shuffle on line|sums .* nothing had written"},
    {"warp-reduction", 4, "half_a_warp", "^run 1 .*: error ratio .* at mask 0"},
    {"atomic-sum", 1, "plain_add_between_blocks",
     "read an element that block .* writes in the same launch: element [0-9]+ of the output"},
    {"atomic-sum", 2, "plain_add_in_a_block", "of the output .* or use atomics"},
    {"atomic-sum", 3, "output_not_cleared",
     "of the output at atomic_sum.cuh:[0-9]+, which nothing had written"},
    {"atomic-sum", 4, "cleared_in_the_kernel", "an element that block .* writes in the same launch"},
    {"vector-loads", 1, "misaligned", "not aligned to 16 bytes at vector_loads.cuh"},
    {"vector-loads", 2, "vector_past_the_end", "overran the signal"},
    {"vector-loads", 3, "missing_second_barrier", "of __shared__ tile .* add __syncthreads"}};

INSTANTIATE_TEST_SUITE_P(, FaultyStyle, testing::ValuesIn(planted_faults), [](const auto& test) {
  return test_name(test.param.engine) + "_" + test.param.name;
});

}  // namespace
}  // namespace wavebench::gpu
