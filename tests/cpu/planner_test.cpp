#include "cpu/planner.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/mask_recipes.h"

namespace wavebench::cpu {
namespace {

constexpr std::int64_t long_signal = std::int64_t{1} << 20;

MaskSupport support_of(const std::vector<double>& taps, std::int64_t samples, Precision precision) {
  return find_support({MaskBank::from_real({taps}), samples, precision}, 0);
}

TEST(MaskSupport, KeepsEveryTapOfARandomMask) {
  const MaskSupport support = find_support({random_bank({100}, true, 5), long_signal, Precision::f32}, 0);
  EXPECT_EQ(support.first, 0);
  EXPECT_EQ(support.count, 100);
  EXPECT_EQ(support.lead, 49);
  EXPECT_EQ(support.reach(), 50);
}

TEST(MaskSupport, DropsTapsThatCannotMeetASample) {
  const MaskSupport support = support_of(std::vector<double>(101, 1), 3, Precision::f64);
  EXPECT_EQ(support.first, 48);
  EXPECT_EQ(support.count, 5);
  EXPECT_EQ(support.lead, 2);
}

TEST(MaskSupport, TheAllowanceFollowsThePrecisionAndCoversBothEndsTogether) {
  const std::vector<double> taps{0x1.8p-24, 1, 0x1p-24};
  EXPECT_EQ(support_of(taps, 10, Precision::f64).count, 3);
  EXPECT_EQ(support_of(taps, 10, Precision::f32).first, 0);
  EXPECT_EQ(support_of(taps, 10, Precision::f32).count, 2);
}

TEST(MaskSupport, HugeAndTinyTapsAreKept) {
  EXPECT_EQ(support_of({1e200, 1e200, 1e200}, 10, Precision::f64).count, 3);
  EXPECT_EQ(support_of({1e-200, 1e-200, 1e-200}, 10, Precision::f64).count, 3);
}

TEST(MaskSupport, AMaskOfZerosKeepsItsCentre) {
  const MaskSupport support = support_of(std::vector<double>(9, 0), 10, Precision::f32);
  EXPECT_EQ(support.count, 1);
  EXPECT_EQ(support.reach(), 0);
}

TEST(Planner, PlacesEveryMaskOnceInAGroupThatFitsIt) {
  const MaskBank bank = random_bank({4096, 1, 300, 2, 301, 20000, 64, 300, 17}, false, 6);
  for (const int lanes : {1, 4, 16}) {
    std::vector<std::int64_t> placed;
    for (const MaskGroup& group : plan_groups({{bank, long_signal, Precision::f32}}, lanes, 0)) {
      for (const MaskSupport& mask : group.masks) {
        placed.push_back(mask.mask);
        if (mask.count <= 2) {
          EXPECT_EQ(group.block, 0);
        } else if (mask.count >= 300) {
          EXPECT_GE(group.overlap, 2 * mask.reach());
          EXPECT_GE(group.block, 2 * group.overlap);
        }
      }
    }
    std::sort(placed.begin(), placed.end());
    EXPECT_EQ(placed, (std::vector<std::int64_t>{0, 1, 2, 3, 4, 5, 6, 7, 8}));
  }
}

TEST(Planner, ShortMasksAreSummedDirectlyHoweverManyThereAre) {
  const MaskBank bank = random_bank(std::vector<std::int64_t>(100, 15), false, 9);
  const auto groups = plan_groups({{bank, long_signal, Precision::f32}}, 16, 0);
  ASSERT_EQ(groups.size(), 1);
  EXPECT_EQ(groups[0].block, 0);
}

TEST(Planner, MasksOfSimilarLengthShareASpectrum) {
  std::vector<std::int64_t> lengths(40);
  std::iota(lengths.begin(), lengths.end(), 500);
  EXPECT_EQ(plan_groups({{random_bank(lengths, false, 7), long_signal, Precision::f32}}, 16, 0).size(), 1);
}

TEST(Planner, BlocksDoNotGrowWithTheSignal) {
  const MaskBank bank = random_bank({2049}, false, 8);
  const auto block_for = [&](std::int64_t samples) {
    return plan_groups({{bank, samples, Precision::f32}}, 16, 0)[0].block;
  };
  EXPECT_EQ(block_for(long_signal << 20), block_for(long_signal << 4));
  EXPECT_LE(block_for(long_signal << 20), 32768);
}

}  // namespace
}  // namespace wavebench::cpu
