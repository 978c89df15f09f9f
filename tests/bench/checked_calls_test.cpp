// Which calls get which check, and how rounds are sized. The measurements here make up their times.
#include "bench/harness/checked_calls.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "bench/convolution/fresh_signal.h"
#include "bench/harness/rounds.h"

namespace wavebench {
namespace {

class Recorder : public CheckedCalls {
 public:
  explicit Recorder(double check_seconds) : CheckedCalls(check_seconds) {}

  std::vector<Call> calls;
  std::vector<std::int64_t> spot_checked;
  std::vector<std::int64_t> fully_checked;

 private:
  void renew(const Call& call) override { calls.push_back(call); }
  double call() override { return 1; }
  bool passes_spot_check() override {
    spot_checked.push_back(calls.back().index);
    return true;
  }
  Findings check_all() override {
    fully_checked.push_back(calls.back().index);
    return {.counters = {{"error_ratio", fully_checked.size() == 1 ? 0.5 : 0.25}}};
  }
};

Findings one_round(Recorder& recorder, std::int64_t iterations) {
  recorder.run(1);
  time_round(recorder, iterations);
  return recorder.check();
}

TEST(CheckedCalls, EveryCallHasItsOwnSeedAndASpotCheck) {
  Recorder recorder(1e9);
  one_round(recorder, 200);
  std::set<std::uint64_t> seeds;
  std::set<std::optional<std::uint8_t>> later_fills;
  for (const Call& call : recorder.calls) {
    seeds.insert(call.seed);
    if (call.index > 2) later_fills.insert(call.fill);
  }
  EXPECT_EQ(seeds.size(), 201);
  EXPECT_EQ(recorder.spot_checked.size(), 201);
  EXPECT_TRUE(later_fills.contains(nan_byte) && later_fills.contains(std::nullopt) && later_fills.size() > 2);
}

TEST(CheckedCalls, AnyCallMayGetTheFullCheckAndOneAlwaysDoes) {
  std::set<std::int64_t> chosen;
  for (int launch = 0; launch < 1000; ++launch) {
    Recorder recorder(1e9);
    const Findings findings = one_round(recorder, 5);
    ASSERT_GE(findings.counters.at("checked_calls"), 1);
    ASSERT_EQ(findings.counters.at("checked_calls"), recorder.fully_checked.size());
    chosen.insert(recorder.fully_checked.begin(), recorder.fully_checked.end());
  }
  EXPECT_EQ(chosen, (std::set<std::int64_t>{1, 2, 3, 4, 5}));
}

TEST(CheckedCalls, CheapChecksFollowEveryCallAndTheWorstErrorCounts) {
  Recorder recorder(1);
  const Findings findings = one_round(recorder, 9);
  EXPECT_EQ(findings.counters.at("checked_calls"), 9);
  EXPECT_EQ(findings.counters.at("error_ratio"), 0.5);
}

TEST(CheckedCalls, AnEarlierRoundsCheckDoesNotCount) {
  Recorder recorder(1);
  one_round(recorder, 9);
  time_round(recorder, 2);
  EXPECT_EQ(recorder.check().counters.at("checked_calls"), 2);
}

struct Scripted : Measurement {
  double run(std::int64_t iterations) override {
    spent.seconds += overhead_each * static_cast<double>(iterations);
    return 1e-6 * static_cast<double>(iterations) + std::exchange(stall, 0);
  }
  void arm() override {}
  Findings check() override { return {}; }
  Overhead overhead() const override { return spent; }

  double overhead_each = 0;
  double stall = 0;
  Overhead spent;
};

constexpr Round warm_up{.iterations = 1, .seconds = 1e-6};

TEST(Rounds, LastTheMinimumTimeUnlessTheirChecksTakeFarLonger) {
  Scripted cheap;
  EXPECT_NEAR(time_long_round(cheap, warm_up, 1).seconds, 1.25, 0.25);
  Scripted dear;
  dear.overhead_each = 0.01;
  EXPECT_NEAR(time_long_round(dear, warm_up, 1).overhead_seconds, 5, 1);
}

TEST(Rounds, OneStalledIterationIsNotTheResult) {
  Scripted stalled;
  stalled.stall = 2;
  const Round round = time_long_round(stalled, warm_up, 1);
  EXPECT_DOUBLE_EQ(round.seconds / static_cast<double>(round.iterations), 1e-6);
}

TEST(Noise, IsWhiteWithMeanZeroAndVarianceOne) {
  std::vector<double> x(1 << 18);
  draw_noise<double>(x, 7);
  double sum = 0;
  double squares = 0;
  double neighbours = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    sum += x[i];
    squares += x[i] * x[i];
    neighbours += x[i] * x[(i + 1) % x.size()];
  }
  const auto count = static_cast<double>(x.size());
  EXPECT_NEAR(sum / count, 0, 0.01);
  EXPECT_NEAR(squares / count, 1, 0.01);
  EXPECT_NEAR(neighbours / count, 0, 0.01);
  EXPECT_LE(std::ranges::max(x), noise_peak);
  std::vector<double> part(3);
  draw_noise<double>(part, 7, 100);
  EXPECT_TRUE(std::ranges::equal(part, std::span(x).subspan(100, 3)));
}

}  // namespace
}  // namespace wavebench
