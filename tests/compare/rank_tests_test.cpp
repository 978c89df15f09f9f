#include "compare/rank_tests.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace wavebench {
namespace {

double two_sided(const std::vector<int>& statistics, int observed) {
  const auto low = std::ranges::count_if(statistics, [&](int value) { return value <= observed; });
  const auto high = std::ranges::count_if(statistics, [&](int value) { return value >= observed; });
  return std::min(1.0, 2 * static_cast<double>(std::min(low, high)) / static_cast<double>(statistics.size()));
}

// The sum of the ranks, from 1, whose bits are set.
int rank_sum(unsigned chosen) {
  int sum = 0;
  for (int rank = 1; chosen != 0; ++rank, chosen >>= 1U) sum += (chosen & 1U) != 0 ? rank : 0;
  return sum;
}

TEST(RankSumTest, GivesTheShareOfAllRelabellings) {
  constexpr unsigned samples = 10;
  std::vector<unsigned> labellings;
  std::vector<int> sums;
  for (unsigned chosen = 0; chosen < 1U << samples; ++chosen) {
    if (std::popcount(chosen) != 4) continue;
    labellings.push_back(chosen);
    sums.push_back(rank_sum(chosen));
  }
  for (const unsigned chosen : labellings) {
    std::vector<double> sides[2];
    for (unsigned i = 0; i < samples; ++i) sides[chosen >> i & 1U].push_back(std::sqrt(i));
    EXPECT_NEAR(rank_sum_test(sides[0], sides[1]).p_value, two_sided(sums, rank_sum(chosen)), 1e-12);
  }
}

TEST(SignedRankTest, GivesTheShareOfAllSignFlips) {
  constexpr unsigned pairs = 8;
  std::vector<int> sums;
  sums.reserve(1U << pairs);
  for (unsigned signs = 0; signs < 1U << pairs; ++signs) sums.push_back(rank_sum(signs));
  for (unsigned signs = 0; signs < 1U << pairs; ++signs) {
    std::vector<double> differences;
    differences.reserve(pairs);
    for (unsigned i = 0; i < pairs; ++i)
      differences.push_back(std::sqrt(i + 1) * ((signs >> i & 1U) != 0 ? 1 : -1));
    EXPECT_NEAR(signed_rank_test(differences).p_value, two_sided(sums, rank_sum(signs)), 1e-12);
  }
}

// At 5%, two-sided, the tables reject up to U = 2 for 5 and 5 samples, and up to W = 3 for 8 pairs.
TEST(RankTests, TakeTheIntervalAtTheCriticalRank) {
  const Shift apart = rank_sum_test({0, 1, 2, 3, 4}, {10, 20, 30, 40, 50});
  EXPECT_EQ(apart.estimate, 28);
  EXPECT_EQ(apart.interval.value().low, 8);
  EXPECT_EQ(apart.interval.value().high, 48);

  const Shift paired = signed_rank_test({2, 4, 8, 16, 32, 64, 128, 256});
  EXPECT_EQ(paired.estimate, 38);
  EXPECT_EQ(paired.interval.value().low, 5);
  EXPECT_EQ(paired.interval.value().high, 144);

  EXPECT_FALSE(rank_sum_test({1, 2, 3}, {4, 5, 6}).interval);
  EXPECT_FALSE(signed_rank_test({1, 2, 3, 4, 5}).interval);
}

TEST(RankTests, FindNoShiftInTies) {
  const std::vector<double> same(20, 0.3);
  EXPECT_EQ(rank_sum_test(same, same).p_value, 1);
  EXPECT_EQ(rank_sum_test(same, same).estimate, 0);
  EXPECT_EQ(signed_rank_test(std::vector<double>(20, 0)).p_value, 1);
}

TEST(RankTests, KnowTheLeastPValue) {
  EXPECT_DOUBLE_EQ(least_rank_sum_p(8, 8), 2.0 / 12870);
  EXPECT_DOUBLE_EQ(least_rank_sum_p(1, 39), 2.0 / 40);
  EXPECT_DOUBLE_EQ(least_signed_rank_p(12), 2.0 / 4096);
}

TEST(RankSumTest, NeverStoresItsTenBillionDifferences) {
  std::vector<double> base(100'000);
  std::iota(base.begin(), base.end(), 0);
  std::vector<double> next = base;
  for (double& value : next) value += 500;
  const Shift shift = rank_sum_test(base, next);
  EXPECT_EQ(shift.estimate, 500);
  // 1.96 standard errors of 10^5 / sqrt(6 * 10^5).
  EXPECT_NEAR(shift.interval.value().high, 500 + 253, 2);
  EXPECT_NEAR(shift.p_value, 1.12e-4, 0.03e-4);
}

TEST(Holm, StepsDownAndKeepsTheOrder) {
  EXPECT_EQ(holm_corrected({0.125, 0.03125, 0.75, 0.15625}), (std::vector{0.375, 0.125, 0.75, 0.375}));
}

}  // namespace
}  // namespace wavebench
