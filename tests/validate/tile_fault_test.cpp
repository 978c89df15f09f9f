#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "core/counter_random.h"
#include "core/mask_recipes.h"
#include "core/signal.h"
#include "tests/validate/faulty_engine.h"
#include "validate/conformance.h"
#include "validate/output_check.h"
#include "validate/period_finder.h"

namespace wavebench {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr double poison = std::numeric_limits<double>::quiet_NaN();

struct TiledRun {
  Tiling tiling{};
  MaskBank bank = random_bank({9, 2, 30}, false, 1);
  std::vector<double> signal = noise<double>(3000, 2);
  std::optional<SampleRange> range{};
  double start = poison;  ///< What the output holds before the run.

  template <Real T = float>
  std::string cause(const std::function<void(std::span<T>)>& spoil = {}) const {
    const std::vector<T> samples(signal.begin(), signal.end());
    const SampleRange part = range.value_or(SampleRange{0, std::ssize(signal)});
    const std::int64_t stride = part.size() * bank.components();
    std::vector<T> output(stride * bank.size(), static_cast<T>(start));
    tiled_engine(tiling)
        .plan({bank, std::ssize(signal), precision_of<T>})
        ->run(samples, part, output, stride);
    if (spoil) spoil(output);
    const CheckResult result = check_output(bank, samples, output, {.range = part, .threads = 1});
    EXPECT_EQ(result.shows_period, result.cause.find("period") != std::string::npos);
    return result.passed() ? "passed" : result.cause;
  }
};

TEST(TileFault, TheTiledEngineIsSoundUnlessToldOtherwise) {
  for (const Tiling& tiling :
       {Tiling{.stand_in = poison}, {.is_overlap_save = true}, {.counts_from_zero = true}})
    EXPECT_EQ((TiledRun{.tiling = tiling, .range = SampleRange{7, 2900}}.cause()), "passed");
}

TEST(TileFault, AHaloOneSampleShortInFull) {
  const std::string words =
      "every row is wrong with a period of 256 samples, only in the last 1 of each tile, which suggests a "
      "halo "
      "that is too short on the right by 1 sample, a missing barrier, or outputs that are never written";
  EXPECT_EQ(TiledRun{{.short_right = 1}}.cause(), words);
  EXPECT_EQ(
      (TiledRun{{.short_right = 1, .stand_in = poison}}.cause()),
      "36 of 9000 samples are NaN or infinite (never written, or made from such a value), and no other is "
      "wrong; " +
          words);
}

TEST(TileFault, AnyPeriodSideStandInAndKindOfRow) {
  bool is_complex = false;
  for (const std::int64_t size : {32, 96, 250, 256, 640, 1024, 4096}) {
    for (const double stand_in : {0.0, 1.5, poison}) {
      is_complex = !is_complex;
      TiledRun run{.bank = random_bank({9, 4}, is_complex, 1), .signal = noise<double>(6 * size + 13, 2)};
      const std::string period = "every row is wrong with a period of " + std::to_string(size) + " samples, ";
      run.tiling = {.size = size, .short_right = 1, .stand_in = stand_in};
      EXPECT_THAT(run.cause<float>(), AllOf(HasSubstr(period + "only in the last 1 of each tile"),
                                            HasSubstr("too short on the right by 1 sample,")));
      run.tiling = {.size = size, .short_left = 2, .stand_in = stand_in};
      EXPECT_THAT(run.cause<double>(), AllOf(HasSubstr(period + "only in the first 2 of each tile"),
                                             HasSubstr("too short on the left by 2 samples,")));
    }
  }
}

TEST(TileFault, BothEnds) {
  EXPECT_THAT((TiledRun{{.short_left = 1, .short_right = 3}}.cause()),
              AllOf(HasSubstr("only in the first 1 and the last 3 of each tile"),
                    HasSubstr("on the left by 1 sample and on the right by 3 samples")));
}

TEST(TileFault, NoHaloIsBlamedForWhatItCannotReach) {
  for (const auto& [unwritten, place] : {std::pair{SampleRange{100, 104}, "samples 100..103"},
                                         {{128, 129}, "sample 128"},
                                         {{0, 255}, "the first 255"},
                                         {{1, 256}, "the last 255"},
                                         {{192, 256}, "the last 64"}}) {
    EXPECT_THAT(TiledRun{{.unwritten = unwritten}}.cause(),
                HasSubstr(std::string("period of 256 samples, only in ") + place +
                          " of each tile, which suggests a missing barrier"));
  }
}

TEST(TileFault, ZerosThatWereNeverWritten) {
  EXPECT_THAT((TiledRun{.tiling = {.unwritten = {255, 256}}, .start = 0}.cause()),
              AllOf(StartsWith("33 of 9000 samples are wrongly zero"),
                    HasSubstr("the last 1 of each tile, which suggests a loop or a bounds check")));
}

TEST(TileFault, TilesCountedFromTheRangeOrFromSampleZero) {
  TiledRun run{.tiling = {.short_left = 1}, .range = SampleRange{77, 2900}};
  EXPECT_THAT(run.cause(), HasSubstr("the first 1 of each tile (counting from sample 77)"));
  run.tiling.counts_from_zero = true;
  EXPECT_THAT(run.cause(), HasSubstr("the first 1 of each tile (counting from sample 0)"));
}

TEST(TileFault, OverlapSaveHasAPeriodForEachRow) {
  EXPECT_THAT(
      (TiledRun{{.is_overlap_save = true, .short_left = 1}}.cause()),
      HasSubstr("differs from row to row (248 samples in mask 0, 255 samples in mask 1, 227 samples in "
                "mask 2), only in the first 1 of each tile"));
}

TEST(TileFault, OnlySomeRows) {
  TiledRun run{{.short_right = 1, .least_taps = 10}};
  EXPECT_THAT(run.cause(), StartsWith("the row of mask 2 is wrong with a period of 256"));
  EXPECT_THAT(run.cause<float>([](auto output) { output[1000] += 1; }), HasSubstr("does not explain 1 more"));
  // One error proves no period, but it can agree with another row's.
  EXPECT_THAT(run.cause<float>([](auto output) { output[1023] += 1; }),
              StartsWith("2 of 3 rows (masks 0, 2)"));
}

TEST(TileFault, RepeatsThatStayWithinTheLimit) {
  TiledRun run{
      .tiling = {.short_right = 1}, .bank = random_bank({9}, false, 1), .signal = noise<double>(5200, 2)};
  for (const int tile : {1, 2, 5, 7, 8, 9, 13, 17}) run.signal[256 * tile + 3] = 0;
  EXPECT_THAT(
      run.cause(),
      HasSubstr("period of 256 samples, only in the last 1 of each tile (12 of 20 tiles are affected)"));
}

TEST(TileFault, FaintEndTapsHideHowShortTheHaloIs) {
  const TiledRun run{{.short_right = 2}, MaskBank::from_real({{1e-12, 1, 2, 1, 1e-12}})};
  EXPECT_THAT(run.cause(), HasSubstr("too short on the right by at least 1 sample,"));
}

TEST(TileFault, ALargeOutputIsHeldToThePeriodToItsEnd) {
  const TiledRun run{{.size = 32, .short_right = 1}, random_bank({200}, false, 1), noise<double>(200000, 2)};
  EXPECT_THAT(run.cause(), HasSubstr("period of 32 samples, only in the last 1 of each tile, which"));
  EXPECT_EQ(run.cause<float>([](auto output) { output[199950] += 1; }), "");
}

TEST(TileFault, AStrayErrorDoesNotChangeThePeriod) {
  const TiledRun run{{.short_right = 1}, random_bank({200}, false, 1), noise<double>(20000, 2)};
  EXPECT_THAT(run.cause<float>([](auto output) { output[1024 + 191] += 1; }),
              AllOf(HasSubstr("period of 256 samples"), Not(HasSubstr("halo"))));
}

TEST(TileFault, TwoRepeatsAreTooFew) { EXPECT_EQ((TiledRun{{.size = 1024, .short_right = 1}}.cause()), ""); }

TEST(TileFault, ThePeriodOfTheSignalIsNotBlamedOnTiles) {
  TiledRun run{.bank = MaskBank::from_real({{1, 2, 1}})};
  const auto clip = [](std::span<float> output) {
    for (float& value : output) value = std::clamp(value, -2.5F, 2.5F);
  };
  for (std::size_t n = 0; n < run.signal.size(); ++n) run.signal[n] = n % 100 == 50 ? 2 : 0;
  EXPECT_EQ(run.cause<float>(clip), "");
  for (std::size_t n = 0; n < run.signal.size(); ++n)
    run.signal[n] = std::sin(2 * std::numbers::pi * static_cast<double>(n) / 64);
  EXPECT_EQ(run.cause<float>(clip), "");
  run.tiling.short_right = 1;
  for (double& sample : run.signal) sample += 3;
  EXPECT_THAT(run.cause(), HasSubstr("period of 256 samples"));
}

TEST(TileFault, AnExactCauseComesFirst) {
  // The row is zero between evenly spaced spikes, so its errors repeat too.
  TiledRun run{.bank = MaskBank::from_real({{1, 2, 3}})};
  for (std::size_t n = 0; n < run.signal.size(); ++n) run.signal[n] *= n % 64 == 32 ? 1 : 0;
  const auto scale = [](std::span<float> output) {
    for (float& value : output) value *= 2;
  };
  EXPECT_EQ(run.cause<float>(scale), "the row is scaled by 2");
}

TEST(TileFault, ConformanceShowsIt) {
  for (const char* name : {"samples:2049/complex", "chunk-edge/real"}) {
    const auto results = run_conformance(tiled_engine({.short_left = 1}),
                                         {.precisions = {Precision::f32}, .case_filter = name});
    const CaseNote& failure = results.at(0).failed.at(0);
    EXPECT_TRUE(failure.shows_period);
    EXPECT_THAT(failure.reason,
                HasSubstr("every row is wrong with a period of 256 samples, only in the first 1"));
  }
}

/// The pattern of a row in which `is_wrong` holds for the wrong samples. It is asked in order.
template <class Predicate>
std::optional<TilePattern> pattern_of(std::int64_t samples, const Predicate& is_wrong) {
  PeriodFinder finder({0, samples});
  for (std::int64_t n = 0; n < samples; ++n) {
    if (is_wrong(n)) finder.add(n);
  }
  finder.finish();
  return finder.pattern();
}

TEST(PeriodFinder, ScatteredErrorsInSomeOfTheTiles) {
  const CounterRandom random(1, RandomStream::positions);
  const CounterRandom tiles(2, RandomStream::positions);
  for (const auto& [period, share] : {std::pair{96, 0.1}, {250, 0.7}, {640, 0.1}, {993, 1}, {4096, 0.1}}) {
    const auto pattern =
        pattern_of(std::int64_t{200} * period, [&, size = period, part = share](std::int64_t n) {
          return n % size >= size - 20 && random.uniform(n) < 0.5 && tiles.uniform(n / size) < part;
        });
    ASSERT_TRUE(pattern) << period;
    EXPECT_EQ(pattern->period, period);
    EXPECT_EQ(pattern->start, period - 20);
    EXPECT_EQ(pattern->width, 20);
  }
}

TEST(PeriodFinder, TheFewestTilesThatProveAPeriod) {
  for (const auto& [period, tiles] : {std::pair{32, 6}, {256, 4}, {4096, 3}}) {
    const auto is_last = [size = period](std::int64_t n) { return n % size == size - 1; };
    EXPECT_TRUE(pattern_of(std::int64_t{tiles} * period + 1, is_last)) << period;
    EXPECT_FALSE(pattern_of(std::int64_t{tiles} * period - 1, is_last)) << period;
  }
}

TEST(PeriodFinder, WrongEverywhereOrOnlyAtTheEndsIsNoPeriod) {
  EXPECT_FALSE(pattern_of(5000, [](std::int64_t) { return true; }));
  EXPECT_FALSE(pattern_of(5000, [](std::int64_t n) { return n < 30 || n >= 4970; }));
  EXPECT_FALSE(pattern_of(5001, [](std::int64_t n) { return n % 2500 == 0; }));
}

// Runs of wrong and of right samples alternate, each with a mean length from 1 to the whole row. So errors
// are isolated, scattered, in bursts or nearly everywhere.
TEST(PeriodFinder, RandomErrorsHaveNoPeriod) {
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    const CounterRandom random(seed, RandomStream::positions);
    const double samples = 16 * std::pow(500, random.uniform(-1));
    const double chance_to_end = std::pow(samples, -random.uniform(-2) * static_cast<double>(seed % 3) / 2);
    const double chance_to_begin = std::pow(samples, -random.uniform(-3));
    bool is_wrong = false;
    const auto pattern = pattern_of(std::llround(samples), [&](std::int64_t n) {
      if (random.uniform(n) < 0.9 * (is_wrong ? chance_to_end : chance_to_begin)) is_wrong = !is_wrong;
      return is_wrong;
    });
    EXPECT_FALSE(pattern) << "seed " << seed << ", period " << pattern->period;
  }
}

}  // namespace
}  // namespace wavebench
