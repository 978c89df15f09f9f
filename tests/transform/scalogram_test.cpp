#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "core/axis_ticks.h"
#include "core/time_units.h"
#include "core/wavelet_band.h"
#include "transform/picture/colour_map.h"
#include "transform/picture/scalogram_picture.h"
#include "transform/transform_outputs.h"

namespace wavebench {
namespace {

using Values = std::vector<double>;

TransformRecord record_of(const std::string& scales, std::int64_t samples) {
  const MaskSpec spec{.recipe = Recipe::exact, .wavelet = Wavelet("cmor1-1"), .scales = parse_scales(scales)};
  return {.plan = {make_bank(spec), samples}, .spec = spec};
}

Colour plot_pixel(const Image& image, int x, int y) {
  return image.pixel(plot_box.left + x, plot_box.top + y);
}

/// The size of the wavelet's Fourier integral, on whichever side it is larger.
double spectrum(const Wavelet& wavelet, double frequency) {
  constexpr double step = 0.05;
  std::complex<double> sums[2];
  for (int i = -800; i <= 800; ++i) {
    const auto turn = std::polar(1.0, 2 * std::numbers::pi * frequency * i * step);
    sums[0] += wavelet(i * step) * turn;
    sums[1] += wavelet(i * step) / turn;
  }
  return std::max(std::abs(sums[0]), std::abs(sums[1]));
}

TEST(WaveletBand, AgreesWithTheFourierIntegral) {
  for (const char* name : {"morl", "mexh", "gaus1", "gaus8", "cgau1", "cgau5", "cmor1.5-1.0", "cmor0.5-2",
                           "fbsp2-1.5-1.0", "fbsp5-2-1.5", "fbsp40-3-1"}) {
    const Wavelet wavelet(name);
    const double centre = centre_frequency(wavelet);
    const double peak = spectrum(wavelet, centre);
    EXPECT_GT(peak, spectrum(wavelet, centre * 0.995)) << name;
    EXPECT_GT(peak, spectrum(wavelet, centre * 1.005)) << name;
    EXPECT_NEAR(spectrum(wavelet, highest_frequency(wavelet)) / peak, 0.1, 0.002) << name;
  }
  EXPECT_NEAR(highest_frequency(Wavelet("shan1.5-1.0")), 1.75, 1e-12);
}

TEST(WaveletBand, TheEnvelopeFallsByEAtTheEFoldingTime) {
  for (const char* name : {"cmor1.5-1.0", "shan1.5-1.0", "fbsp3-0.5-1"}) {
    const Wavelet wavelet(name);
    EXPECT_NEAR(std::abs(wavelet(0) / wavelet(e_folding_time(wavelet))), std::numbers::e, 1e-9) << name;
  }
  EXPECT_DOUBLE_EQ(e_folding_time(Wavelet("morl")), std::numbers::sqrt2);
  EXPECT_DOUBLE_EQ(e_folding_time(Wavelet("gaus2")), 1);
}

TEST(Hop, KeepsTheSameColumnsHoweverARowIsCut) {
  const Values row{0, 0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6};
  for (std::int64_t cut = 1; cut < 7; ++cut) {
    const auto split = static_cast<std::size_t>(2 * cut);
    Values first;
    Values second;
    EXPECT_EQ(keep_columns(std::span(row).first(split), {0, cut}, 3, first), 0);
    EXPECT_EQ(keep_columns(std::span(row).subspan(split), {cut, 7}, 3, second), std::ssize(first) / 2);
    first.insert(first.end(), second.begin(), second.end());
    EXPECT_EQ(first, (Values{0, 0, 3, -3, 6, -6}));
  }
}

TEST(Scalogram, OneSampleInABillionShowsAtItsTimeAndFrequency) {
  for (const double size : {1.0, 1e-200, 1e200}) {
    Scalogram scalogram(record_of("16,4,64,16", 1'000'000'000));
    scalogram.add<double>(1, {250'000'001, 250'000'003}, Values{3 * size, -4 * size, 0, size});
    EXPECT_DOUBLE_EQ(scalogram.largest(), 5 * size);
    // Scale 4 is the highest of three frequencies.
    constexpr int x = Scalogram::width / 4;
    EXPECT_EQ(scalogram.at(x, Scalogram::height / 3 - 2), scalogram.largest());
    EXPECT_EQ(scalogram.at(x, Scalogram::height / 3 + 2), 0);
    EXPECT_EQ(scalogram.at(x - 1, 0) + scalogram.at(x + 1, 0), 0);
  }
}

TEST(Scalogram, NoRowIsLostWhenThereAreMoreThanPixels) {
  const TransformRecord record = record_of("log:1:4:1500", 1);
  for (const std::int64_t mask : {0, 700, 701, 702, 1499}) {
    Scalogram scalogram(record);
    scalogram.add<double>(mask, {0, 1}, Values{1, 0});
    EXPECT_EQ(scalogram.at(0, static_cast<int>((static_cast<double>(mask) + 0.5) * 0.4)), 1) << mask;
  }
}

TEST(ScalogramPicture, VeilsTheConeOfInfluenceAndScalesColourToTheRest) {
  const TransformRecord record = record_of("100", Scalogram::width);
  Scalogram scalogram(record);
  scalogram.add<double>(0, {0, 1}, Values{10, 0});
  scalogram.add<double>(0, {500, 502}, Values{2, 0, 0, 2.0 / 3});
  const Image image = draw_scalogram(scalogram, record);
  constexpr int y = Scalogram::height / 2;
  for (const int x : {96, Scalogram::width - 96}) EXPECT_NE(plot_pixel(image, x, y), colour_of(0));
  for (const int x : {104, Scalogram::width - 104}) EXPECT_EQ(plot_pixel(image, x, y), colour_of(0));
  EXPECT_EQ(plot_pixel(image, 500, y), colour_of(1));
  EXPECT_EQ(plot_pixel(image, 501, y), colour_of(1.0 / 3));
}

TEST(ScalogramPicture, ColourFollowsDecibelsOrTheGivenRange) {
  TransformRecord record = record_of("4", Scalogram::width);
  Scalogram scalogram(record);
  scalogram.add<double>(0, {500, 503}, Values{10, 0, 0.1, 0, 1e-4, 0});
  const auto expect_shares = [&](const PictureOptions& options, const Values& shares) {
    record.picture = options;
    const Image image = draw_scalogram(scalogram, record);
    for (int i = 0; i < 4; ++i) EXPECT_EQ(plot_pixel(image, 500 + i, 300), colour_of(shares[i])) << i;
  };
  expect_shares({.decibels = true}, {1, 1.0 / 3, 0, 0});
  expect_shares({.decibels = true, .range = {{-120, 0}}}, {1, 853.0 / 1023, 1.0 / 3, 0});
  expect_shares({.range = {{0, 0.3}}}, {1, 1.0 / 3, 0, 0});
}

/// Whether the vertical axis has a tick within a pixel of that height.
bool has_tick(const Image& image, double y) {
  return std::ranges::any_of(std::array{-1, 0, 1}, [&](int step) {
    return plot_pixel(image, -4, static_cast<int>(y) + step) != Colour{255, 255, 255};
  });
}

TEST(ScalogramPicture, TicksLieAtRoundFrequenciesOrPeriodsInTheUnitOfTheTimes) {
  TransformRecord record = record_of("log:3:300:50", 800);
  record.times = {year_seconds / 12, "1950-01", 1950};
  const Scalogram scalogram(record);
  const auto y_of_months = [&](double period) { return scalogram.y_of(-std::log(period)); };
  EXPECT_TRUE(has_tick(draw_scalogram(scalogram, record), y_of_months(12 / 0.2)));
  record.picture.periods = true;
  const Image image = draw_scalogram(scalogram, record);
  for (const double years : {0.5, 1.0, 20.0}) EXPECT_TRUE(has_tick(image, y_of_months(12 * years))) << years;
  EXPECT_FALSE(has_tick(image, y_of_months(100)));
}

TEST(Scalogram, EvenlySpacedFrequenciesGetEqualRoom) {
  TransformRecord record = record_of("1,2,3", 1);
  record.chosen_frequencies = {10, 20, 30};
  const Scalogram scalogram(record);
  for (const auto& [y, mask] : {std::pair{198, 2}, {202, 1}, {398, 1}, {402, 0}})
    EXPECT_EQ(scalogram.mask_at(y), mask) << y;
}

TEST(TimeScale, TakesAUnitThatSuitsTheTimes) {
  const auto scale_of = [](double step, std::int64_t samples) {
    return time_scale(std::nullopt, "s", SampleTimes{step, "2024-01-01", 2024}, samples);
  };
  EXPECT_EQ(scale_of(year_seconds / 12, 24).start, 2024);
  EXPECT_EQ(scale_of(day_seconds, 4000).unit, "year");
  EXPECT_EQ(scale_of(day_seconds, 60).unit, "day");
  EXPECT_EQ(scale_of(day_seconds, 60).origin, "2024-01-01");
  EXPECT_EQ(scale_of(60, 600).rate, 60);
  EXPECT_EQ(scale_of(0.001, 1'000'000).unit, "s");
}

/// CIE L*, a measure independent of the one that the map is built in.
double lightness(Colour colour) {
  const auto linear = [](double value) {
    return value <= 10 ? value / 255 / 12.92 : std::pow((value / 255 + 0.055) / 1.055, 2.4);
  };
  return 116 *
             std::cbrt(0.2126 * linear(colour[0]) + 0.7152 * linear(colour[1]) + 0.0722 * linear(colour[2])) -
         16;
}

TEST(ColourMap, LightnessRisesEvenly) {
  const double step = (lightness(colour_of(1)) - lightness(colour_of(0))) / 16;
  EXPECT_GT(step, 4.5);
  for (int i = 0; i < 16; ++i)
    EXPECT_NEAR(lightness(colour_of((i + 1) / 16.0)) - lightness(colour_of(i / 16.0)), step, 0.2 * step) << i;
}

TEST(AxisTicks, AreRoundNumbersWithinTheAxis) {
  EXPECT_EQ(linear_ticks(0, 799.5, 5), (Values{0, 200, 400, 600}));
  EXPECT_EQ(linear_ticks(0, 2.5, 10, 1), (Values{0, 1, 2}));
  EXPECT_EQ(log_ticks(4, 120, 11), (Values{5, 10, 20, 50, 100}));
  EXPECT_EQ(log_ticks(0.9, 2e6, 5), (Values{1, 100, 1e4, 1e6}));
  EXPECT_EQ(log_ticks(430, 451, 4), (Values{430, 440, 450}));
  EXPECT_EQ(log_ticks(0.9, 60, 5), (Values{1, 3, 10, 30}));
  EXPECT_EQ(tick_label(3 * 0.1), "0.3");
  EXPECT_EQ(tick_label(5e-9), "5e-9");
}

std::string picture_of(std::string_view text) {
  Image image(120, 30, {255, 255, 255});
  image.write(text, {5, 15}, {.size = 18}, {0, 0, 0});
  return image.png();
}

TEST(Image, ShowsEachCharacterInItsOwnWay) {
  std::set<std::string> seen{picture_of("")};
  for (char c = '!'; c <= '~'; ++c) EXPECT_TRUE(seen.insert(picture_of({&c, 1})).second) << c;
  for (const char* text : {"é", "ñ", "µ", "Ж", "ψ"})
    EXPECT_TRUE(seen.insert(picture_of(text)).second) << text;
}

TEST(Image, ShowsTextThatIsNotUnicode) {
  EXPECT_EQ(picture_of("caf\xe9.csv"), picture_of("caf\\xe9.csv"));
  EXPECT_EQ(picture_of({"x\0y", 3}), picture_of("x\\x00y"));
  for (const char* text :
       {"x\xef\xbf\xbf", "x\xef\xb7\x90", "x\xf4\x8f\xbf\xbe", "x\xed\xa0\x80", "x\xf4\x90\x80\x80"})
    EXPECT_NE(picture_of(text), picture_of("x"));
}

}  // namespace
}  // namespace wavebench
