// The work that the engine leaves out: outside a band, at a lower rate, and between the columns of a hop.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "core/buffer.h"
#include "core/mask_recipes.h"
#include "core/signal.h"
#include "cpu/cpu_engine.h"
#include "cpu/interpolation.h"
#include "cpu/kernels.h"
#include "validate/output_check.h"

namespace wavebench::cpu {
namespace {

/// A Gaussian of that width round a frequency, plus `stray` times as much round another.
MaskBank bump(double width, double frequency, bool is_complex, double stray = 0, double stray_frequency = 0) {
  const auto reach = static_cast<std::int64_t>(8 * width);
  std::vector<double> values;
  for (std::int64_t k = -reach; k <= reach; ++k) {
    const auto tone = [&](double f) {
      return std::polar(1.0, 2 * std::numbers::pi * f * static_cast<double>(k));
    };
    const double t = static_cast<double>(k) / width;
    const std::complex<double> tap = std::exp(-t * t) * (tone(frequency) + stray * tone(stray_frequency));
    values.push_back(tap.real());
    if (is_complex) values.push_back(tap.imag());
  }
  return {values, std::vector{2 * reach + 1}, is_complex};
}

double flops_for(const MaskBank& bank, std::int64_t hop = 1) {
  return plan_batch(cpu_engine(), {{bank, 1 << 20, Precision::f32}, {hop}})->flops();
}

TEST(LessWork, IsTakenForNarrowMasksAndNotOnceTheyLeak) {
  if (kernels_for<float>("").lanes < 4) GTEST_SKIP() << "this processor's vectors have too few lanes";
  const MaskBank narrow = bump(100, 0.28, true);
  const MaskBank leaking = bump(100, 0.28, true, 1e-4, 0.75);
  for (const std::int64_t hop : {1, 16}) EXPECT_LT(flops_for(narrow, hop), flops_for(leaking, hop)) << hop;
  const auto is_interpolated = [](const MaskBank& bank) {
    const Plan plan{bank, 1 << 20, Precision::f32};
    return slack_when_interpolated(plan, find_support(plan, 0)).has_value();
  };
  EXPECT_TRUE(is_interpolated(bump(600, 0.002, true)));
  EXPECT_TRUE(is_interpolated(bump(600, 0.002, false)));
  EXPECT_FALSE(is_interpolated(bump(600, 0.02, true)));
  // Sampled at every 16th tap, this stray tone looks like a constant.
  EXPECT_FALSE(is_interpolated(bump(600, 0.002, true, 1e-4, 7.0 / 16)));
  EXPECT_FALSE(is_interpolated(make_bank({.recipe = Recipe::table, .scales = parse_scales("2048")})));
}

TEST(LessWork, NoPhaseOfTheInterpolationIsWorseThanItsBoundsSay) {
  const auto error = [](int phase, double angle) {
    std::complex<double> sum = -1;
    for (int k = 0; k < interpolation_taps; ++k) {
      const auto distance = static_cast<double>((k - interpolation_lead) * interpolation_rate - phase);
      sum += interpolation_weight(k, phase) * std::polar(1.0, angle * distance);
    }
    return std::abs(sum);
  };
  for (int phase = 0; phase < interpolation_rate; ++phase) {
    double gain = 0;
    for (int k = 0; k < interpolation_taps; ++k) gain += std::abs(interpolation_weight(k, phase));
    EXPECT_LE(gain, interpolation_gain);
    for (int step = 10; step <= 4000; ++step) {
      const double angle = std::numbers::pi * step / 4000;
      ASSERT_LE(error(phase, angle), worst_phase_factor * error(telling_phase, angle))
          << phase << ", " << angle;
    }
  }
}

class LessWorkOn : public testing::TestWithParam<std::string> {
 protected:
  /// The error ratio, into rows that start as NaN and on cache lines, with streaming stores.
  template <Real T>
  static double ratio_of(const MaskBank& bank, const std::vector<T>& signals, std::int64_t count,
                         Reduction reduction, std::int64_t block = 0) {
    const BatchPlan batch{
        {bank, std::ssize(signals) / count, precision_of<T>, {.threads = 2, .variant = GetParam()}},
        reduction,
        count};
    Buffer<T> output(count * bank.size() * batch.columns() * batch.components());
    std::ranges::fill(output.span(), std::numeric_limits<T>::quiet_NaN());
    plan_batch(cpu_engine({.streaming_bytes = 0, .work_per_thread = 1, .forced_block = block}), batch)
        ->run(signals, output.span());
    return check_output(bank, signals, output.span(),
                        {.threads = 1, .reduction = reduction, .signals = count})
        .error_ratio;
  }
};

// The worst signal for a stray tone in the mask is a square wave of its frequency. The tone grows from far
// below what may be dropped to far above the limit, so some sizes lie just under the bound.
TEST_P(LessWorkOn, TheWorstSignalForWhatIsDroppedMeetsTheRule) {
  constexpr double stray_frequency = 7.0 / 16;
  std::vector<float> signal(9000);
  for (std::size_t n = 0; n < signal.size(); ++n) {
    signal[n] = std::cos(2 * std::numbers::pi * stray_frequency * static_cast<double>(n)) < 0 ? -1 : 1;
  }
  for (const bool is_complex : {false, true}) {
    for (int exponent = -24; exponent <= -14; exponent += 2) {
      for (const double width : {30, 300}) {
        const MaskBank bank = bump(width, 0.5 / width, is_complex, std::ldexp(1, exponent), stray_frequency);
        for (const std::int64_t hop : {1, 16}) {
          EXPECT_LE(ratio_of(bank, signal, 1, {hop}, 128), 0.7) << exponent << ", " << width << ", " << hop;
        }
      }
    }
  }
}

TEST_P(LessWorkOn, ABandIsRightWhereverItLies) {
  const auto signal = noise<float>(6000, 1);
  for (int place = 0; place < 32; place += 3) {
    const MaskBank bank = bump(60, place / 32.0, place % 2 == 0 || place > 16);
    EXPECT_LE(ratio_of(bank, signal, 1, {}), 0.5) << place;
    EXPECT_LE(ratio_of(bank, signal, 1, {12}, 128), 0.5) << place;
  }
}

TEST_P(LessWorkOn, InterpolatedRowsAreRightInEveryKindAcrossBlocks) {
  const auto signals = noise<float>(std::int64_t{2} * 30016, 2);
  for (const OutputKind kind : {OutputKind::coefficients, OutputKind::magnitude, OutputKind::power}) {
    for (const bool is_complex : {false, true}) {
      EXPECT_LE(ratio_of(bump(300, 0.001, is_complex), signals, 2, {1, kind}, 128), 0.5);
    }
  }
}

TEST_P(LessWorkOn, EveryKindOfHopIsRightFoldedAndSummed) {
  int turn = 0;
  for (const std::int64_t hop : {1, 2, 5, 6, 16, 49, 96, 512}) {
    for (const std::int64_t block : {128, -1}) {
      const MaskBank bank =
          random_bank({3 * hop + 20, 1, 40}, turn % 2 == 0 ? hop % 3 == 0 : hop % 3 != 0, 3);
      const Reduction reduction{hop, static_cast<OutputKind>(turn++ % 3)};
      const std::int64_t samples = std::min<std::int64_t>(1104 * hop, 70000);
      EXPECT_LE(ratio_of(bank, noise<float>(samples, 4), 1, reduction, block), 0.5) << hop << ", " << block;
      EXPECT_LE(ratio_of(bank, noise<double>(samples, 4), 2, reduction, block), 0.6) << hop << ", " << block;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, LessWorkOn, testing::ValuesIn(vector_targets()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace wavebench::cpu
