#include "core/filter_bank.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/mask_recipes.h"
#include "tests/core/refusal.h"

namespace wavebench {
namespace {

std::vector<std::int64_t> samples_round(std::int64_t size, EdgeRule rule) {
  std::vector<std::int64_t> sources;
  for (std::int64_t n = -5; n < size + 5; ++n) sources.push_back(sample_at(n, size, rule));
  return sources;
}

TEST(EdgeRule, EachGoesOnBeyondOnePeriodAsNumpyPadDoes) {
  using testing::ElementsAre;
  EXPECT_THAT(samples_round(3, EdgeRule::zeros),
              ElementsAre(-1, -1, -1, -1, -1, 0, 1, 2, -1, -1, -1, -1, -1));
  EXPECT_THAT(samples_round(3, EdgeRule::wrap), ElementsAre(1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1));
  EXPECT_THAT(samples_round(3, EdgeRule::symmetric), ElementsAre(1, 2, 2, 1, 0, 0, 1, 2, 2, 1, 0, 0, 1));
  EXPECT_THAT(samples_round(3, EdgeRule::reflect), ElementsAre(1, 0, 1, 2, 1, 0, 1, 2, 1, 0, 1, 2, 1));
  EXPECT_THAT(samples_round(3, EdgeRule::edge), ElementsAre(0, 0, 0, 0, 0, 0, 1, 2, 2, 2, 2, 2, 2));
  EXPECT_THAT(samples_round(1, EdgeRule::reflect), testing::Each(0));
}

/// Gives each sample itself, at no cost however long the masks are.
template <Real T>
struct CopyingEngine : EngineOf<T> {
  using EngineOf<T>::EngineOf;
  void compute(const Job<T>& job) override {
    for (std::int64_t mask = 0; mask < this->plan().bank.size(); ++mask)
      std::copy_n(&job.signal[job.range.begin], job.range.size(), job.row(mask));
  }
};

class FilterBankPieces : public testing::Test {
 protected:
  /// Runs 5 signals through masks so long that a piece has 4096 samples. Returns the pauses.
  static int run(std::int64_t samples, std::int64_t hop, bool is_by_mask) {
    constexpr std::int64_t signals = 5;
    const MaskBank bank = MaskBank::from_real({std::vector<double>(1 << 16), std::vector<double>(1 << 16)});
    const BatchPlan batch{{bank, samples}, {hop}, signals};
    const std::int64_t columns = batch.columns();
    std::vector<double> input(signals * samples);
    std::ranges::generate(input, [next = 0.0]() mutable { return ++next; });
    std::vector<double> values(signals * 2 * columns);
    const BatchOutput<double> output{values.data(), (is_by_mask ? 1 : 2) * columns,
                                     (is_by_mask ? signals : 1) * columns};
    int pauses = 0;
    FilterBank({.name = "copy", .plan = plan_with<CopyingEngine>}, batch, EdgeRule::zeros)
        .run<double>(input, output, [&] { ++pauses; });
    std::vector<double> expected(values.size());
    for (std::int64_t row = 0; row < signals * 2; ++row) {
      for (std::int64_t column = 0; column < columns; ++column) {
        expected[row / 2 * output.signal_stride + row % 2 * output.row_stride + column] =
            input[row / 2 * samples + column * hop];
      }
    }
    EXPECT_TRUE(values == expected);
    return pauses;
  }
};

TEST_F(FilterBankPieces, ALongSignalIsCutUp) {
  EXPECT_EQ(run(10000, 1, false), 14);
  EXPECT_EQ(run(10000, 3, true), 14);
}

TEST_F(FilterBankPieces, ShortSignalsShareOneIfTheirRowsAreEvenlySpaced) {
  EXPECT_EQ(run(2000, 1, false), 2);
  EXPECT_EQ(run(2000, 1, true), 4);
}

TEST(FilterBank, RefusesWhatCannotBeRun) {
  const EngineInfo engine{.name = "copy", .plan = plan_with<CopyingEngine>};
  const Plan plan{MaskBank::from_real({{1.0}, {1.0}}), 2};
  EXPECT_REFUSED(FilterBank(engine, {plan, {0}}, EdgeRule::wrap), "the hop must be 1 or more");
  FilterBank bank(engine, {plan}, EdgeRule::wrap);
  std::vector<double> values(8);
  const auto run = [&](const std::vector<double>& input, std::int64_t signal_stride) {
    bank.run<double>(input, {values.data(), signal_stride, 2}, [] {});
  };
  EXPECT_REFUSED(run({1, 2, 3}, 4), "signals of 2 samples and given 3");
  EXPECT_REFUSED(run({1, 2, 3, NAN}, 4), "sample 1 of signal 1");
  EXPECT_REFUSED(run({1, 2, 3, 4}, 3), "rows overlap");
  EXPECT_THAT(values, testing::Each(0));
}

}  // namespace
}  // namespace wavebench
