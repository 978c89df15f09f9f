// Reductions, and the adapter that gives them to any engine.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "core/registry.h"
#include "tests/core/refusal.h"

namespace wavebench {
namespace {

using testing::ElementsAre;

/// Applies each mask's first tap alone.
template <class T>
struct FirstTap : EngineOf<T> {
  using EngineOf<T>::EngineOf;

  void compute(const Job<T>& job) override {
    const MaskBank& bank = this->plan().bank;
    for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
      T* to = job.row(mask);
      for (const T sample : job.signal.subspan(job.range.begin, job.range.size())) {
        for (const double part : bank.mask(mask).first(bank.components()))
          *to++ = static_cast<T>(part) * sample;
      }
    }
  }
};

const EngineInfo first_tap{.name = "first-tap", .plan = plan_with<FirstTap>};

BatchPlan batch_of_three(Reduction reduction) {
  return {{MaskBank::from_complex({{{3, 4}}, {{0, -1}}}), 3}, reduction};
}

std::vector<double> adapted(Reduction reduction, const std::vector<double>& signals) {
  const BatchPlan batch = batch_of_three(reduction);
  std::vector<double> output(signals.size() / 3 * 2 * batch.columns() * batch.components());
  plan_batch(first_tap, batch)->run(signals, output);
  return output;
}

TEST(BatchAdapter, GivesEachSignalsRowsInTurn) {
  EXPECT_THAT(adapted({2}, {1, 9, -2}), ElementsAre(3, 4, -6, -8, 0, -1, 0, 2));
  EXPECT_THAT(adapted({1, OutputKind::magnitude}, {1, 0, -2}), ElementsAre(5, 0, 10, 1, 0, 2));
  EXPECT_THAT(adapted({2, OutputKind::power}, {1, 9, -2, 3, 9, 0}), ElementsAre(25, 100, 1, 4, 225, 0, 9, 0));
  EXPECT_THAT(adapted({std::numeric_limits<std::int64_t>::max()}, {1, 9, 9}), ElementsAre(3, 4, 0, -1));
}

TEST(BatchAdapter, JoinsTheTilesOfALongSignal) {
  constexpr std::int64_t samples = 5'000'003;
  std::vector<double> signal(samples);
  for (std::int64_t n = 0; n < samples; ++n) signal[n] = static_cast<double>(n);
  const BatchPlan batch{{MaskBank::from_real({{-2}}), samples}, {1000, OutputKind::magnitude}};
  std::vector<double> output(batch.columns() - 1);
  plan_batch(first_tap, batch)->run(signal, {1, batch.columns()}, output, std::ssize(output));
  for (std::int64_t i = 0; i < std::ssize(output); ++i) ASSERT_EQ(output[i], 2000 * (i + 1));
}

TEST(BatchAdapter, ServesWhatAnEnginesOwnPlannerLeaves) {
  int asked = 0;
  EngineInfo engine = first_tap;
  engine.plan_batch = [&](const BatchPlan&) {
    ++asked;
    return std::unique_ptr<BatchEngine>();
  };
  EXPECT_NE(plan_batch(engine, batch_of_three({})), nullptr);
  EXPECT_EQ(asked, 0) << "a plain plan is always the engine's own plan function's";
  EXPECT_NE(plan_batch(engine, batch_of_three({2})), nullptr);
  EXPECT_EQ(asked, 1);
}

TEST(BatchEngine, RefusesWhatDoesNotFitItsPlan) {
  EXPECT_REFUSED(plan_batch(first_tap, batch_of_three({0})), "hop must be 1 or more");
  const auto engine = plan_batch(first_tap, batch_of_three({2, OutputKind::power}));
  std::vector<double> output(8);
  std::vector<float> singles(8);
  EXPECT_REFUSED(engine->run(std::vector<double>(4), output), "signals of 3 samples and given 4");
  EXPECT_REFUSED(engine->run(std::vector<double>(9), output), "too small for 6 rows of 2");
  EXPECT_REFUSED(engine->run(std::vector<double>(3), {0, 3}, output, 3), "a row's 2 columns");
  EXPECT_REFUSED(engine->run(std::span(output).subspan(3, 3), output), "overlaps");
  EXPECT_REFUSED(engine->run(std::vector<float>(3), singles), "planned for f64");
  EXPECT_REFUSED(parse_output("out.npy"), "--out to name a file");
}

TEST(Reduction, AMagnitudeSurvivesWhereItsSquareDoesNot) {
  for (const double unit : {0x1p-1000, 0x1p1000}) {
    const std::vector sample{3 * unit, -4 * unit};
    double magnitude = 0;
    reduce_samples({1, OutputKind::magnitude}, 2, sample.data(), 1, &magnitude);
    EXPECT_EQ(magnitude, 5 * unit);
  }
}

}  // namespace
}  // namespace wavebench
