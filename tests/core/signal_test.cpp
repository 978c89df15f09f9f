#include "core/signal.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <utility>

#include "core/buffer.h"
#include "core/counter_random.h"
#include "core/median.h"
#include "tests/core/refusal.h"

namespace wavebench {
namespace {

using Values = std::vector<double>;

// Seeded banks and signals must stay the same from one release to the next. These come from a separate
// SplitMix64, in Python's integers.
TEST(CounterRandom, DrawsAreFixed) {
  EXPECT_EQ(CounterRandom(0, RandomStream::signal).bits(0), 0x2130748aaac80268U);
  EXPECT_EQ(CounterRandom(7, RandomStream::jitter, 3).bits(5), 0x82e4a1bd2607a62cU);
}

TEST(CounterRandom, NearbyKeysShareNoDraws) {
  std::set<std::uint64_t> draws;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    for (const RandomStream stream : {RandomStream::signal, RandomStream::taps}) {
      for (int i = 0; i < 64; ++i) draws.insert(CounterRandom(seed, stream, i / 8).bits(i % 8));
    }
  }
  EXPECT_EQ(draws.size(), 8U * 2 * 64);
}

TEST(Noise, IsWhiteAndStandardNormal) {
  constexpr int samples = 100000;
  double mean = 0, variance = 0, fourth_moment = 0, correlation = 0, before = 0;
  for (const double x : noise<double>(samples, 1)) {
    mean += x / samples;
    variance += x * x / samples;
    fourth_moment += x * x * x * x / samples;
    correlation += x * std::exchange(before, x) / samples;
  }
  const double four_sigma = 4 / std::sqrt(samples);
  EXPECT_NEAR(mean, 0, four_sigma);
  EXPECT_NEAR(variance, 1, four_sigma * std::sqrt(2));
  EXPECT_NEAR(fourth_moment, 3, four_sigma * std::sqrt(96));
  EXPECT_NEAR(correlation, 0, four_sigma);
}

TEST(Noise, DependsOnTheSeedButNotOnLengthOrPrecision) {
  const Values wide = noise<double>(20, 1);
  EXPECT_EQ(noise<float>(10, 1), std::vector<float>(wide.begin(), wide.begin() + 10));
  EXPECT_NE(noise<double>(20, 2), wide);
}

TEST(Oversample, PutsZerosAfterEachSample) {
  const Values signal{1, 2};
  EXPECT_EQ(oversample(signal, 1), signal);
  EXPECT_EQ(oversample(signal, 3), (Values{1, 0, 0, 2, 0, 0}));
  EXPECT_REFUSED(oversample(signal, 0), "1 or more");
  EXPECT_REFUSED(oversample(signal, INT64_MAX), "smaller factor");
}

TEST(CheckedSignal, RoundsOrNamesTheBadSample) {
  EXPECT_EQ(checked_signal<float>(Values{0.1, -3}), (std::vector<float>{0.1F, -3}));
  EXPECT_EQ(checked_signal<double>(Values{1e39}), Values{1e39});
  EXPECT_REFUSED(checked_signal<float>(Values{1e39}), "too large for f32");
  EXPECT_REFUSED(checked_signal<double>({}), "empty");
  EXPECT_REFUSED(checked_signal<double>(Values{1, 2, NAN}), "sample 2 (counting from 0) is nan");
  EXPECT_REFUSED(checked_signal<float>(Values{-INFINITY}), "is -inf: samples must be finite");
}

TEST(Buffer, IsAlignedAtEverySizeAndMoves) {
  EXPECT_EQ(Buffer<float>().size(), 0);
  EXPECT_TRUE(Buffer<float>(0).span().empty());
  for (const std::int64_t size : {1, 1000, 1 << 20}) {
    Buffer<float> buffer(size);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.data()) % 128, 0U);
    buffer[size - 1] = 5;
    const Buffer<float> moved = std::move(buffer);
    EXPECT_EQ(moved.size(), size);
    EXPECT_EQ(moved.span().back(), 5);
  }
}

TEST(Buffer, AnImpossibleSizeIsUnavailable) {
  EXPECT_THROW(Buffer<double>{-1}, Unavailable);
  EXPECT_THROW(Buffer<double>{std::int64_t{1} << 61}, Unavailable);  // Its bytes would wrap to 0.
}

TEST(Median, IsTheMiddleValueOrTheMeanOfTwo) {
  EXPECT_EQ(median({7}), 7);
  EXPECT_EQ(median({9, 1, 4}), 4);
  EXPECT_EQ(median({4, 1, 2, 9}), 3);
  EXPECT_EQ(median({1e308, 1e308}), 1e308);
}

}  // namespace
}  // namespace wavebench
