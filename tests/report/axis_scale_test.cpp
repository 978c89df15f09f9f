#include "report/html/axis_scale.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <set>

namespace wavebench::page {
namespace {

using Labels = std::vector<std::string>;

Labels labels(const Axis& axis, const std::vector<double>& values) {
  Labels found;
  for (const Tick& tick : AxisScale(axis, values).ticks()) found.push_back(tick.label);
  return found;
}

TEST(Figures, HaveThreeDigitsAndAUnit) {
  EXPECT_EQ(seconds_text(13.24e-6), "13.2 µs");
  EXPECT_EQ(seconds_text(999.7e-6), "1.00 ms");
  EXPECT_EQ(seconds_text(2e-12), "2 ps");
  EXPECT_EQ(seconds_text(1e300), "1e300 s");
  EXPECT_EQ(bytes_text(4 << 20), "4 MiB");
  EXPECT_EQ(times_text(9.996), "10.0×");
  EXPECT_EQ(change_text(2.2 / 1.8), "+22.2%");
  EXPECT_EQ(change_text(0.9), "−10.0%");
  EXPECT_EQ(change_text(0.9999), "0%");
  EXPECT_EQ(number_text(2.553e-7), "2.55e-7");
  EXPECT_EQ(number_text(1048576), "1048576");
  EXPECT_EQ(size_text(1048576), "2^20");
  EXPECT_EQ(size_text(1048577), "1048577");
  EXPECT_EQ(rate_format("B/s")(4.1e10), "41.0 GB/s");
  EXPECT_EQ(without_trailing_zeros("10.0 ms"), "10 ms");
  EXPECT_EQ(without_trailing_zeros("1.50×"), "1.5×");
  EXPECT_EQ(without_trailing_zeros("100 ms"), "100 ms");
  EXPECT_EQ(list_text({"a", "b", "c"}, 2), "a, b and c");
  EXPECT_EQ(list_text({"a", "b", "c", "d"}, 2), "a, b and 2 more");
}

TEST(AxisScale, TicksAreRound) {
  EXPECT_EQ(labels({"", seconds_text}, {1e-3, 1}), (Labels{"1 ms", "10 ms", "100 ms", "1 s"}));
  EXPECT_EQ(labels({"", seconds_text}, {0.01, 0.06}), (Labels{"10 ms", "20 ms", "50 ms"}));
  EXPECT_EQ(labels({"", number_text, Axis::linear}, {0.98}), (Labels{"0", "0.5", "1"}));
  EXPECT_EQ(labels({"", bytes_text, Axis::sizes}, {8, 16, 1024, 4 << 20}),
            (Labels{"16 B", "1 KiB", "4 MiB"}));
}

TEST(AxisScale, EqualRatiosAreEqualDistances) {
  const Axis axis{"", number_text};
  const AxisScale scale(axis, {1, 100});
  EXPECT_NEAR(scale.position(10), 50, 1e-9);
  EXPECT_NEAR(scale.position(4) - scale.position(2), scale.position(80) - scale.position(40), 1e-9);
}

TEST(AxisScale, EveryRangeHasAFewDistinctTicks) {
  for (const Axis::Scale kind : {Axis::linear, Axis::log}) {
    const Axis axis{"", number_text, kind};
    for (int start = 0; start < 40; ++start) {
      for (int width = 0; width < 60; ++width) {
        const double low = 1e-3 * std::pow(1.37, start);
        const double high = low * std::pow(1.01, width * width);
        const Labels found = labels(axis, {low, high});
        ASSERT_GE(found.size(), 2U) << low << " to " << high << " on scale " << int{kind};
        ASSERT_LE(found.size(), 5U) << low << " to " << high;
        ASSERT_EQ(std::set(found.begin(), found.end()).size(), found.size()) << low << " to " << high;
      }
    }
  }
}

TEST(AxisScale, NoValueLeavesTheAxis) {
  const std::vector<double> odd{0,           -1, 5e-324, 1, 1.7e308, std::numeric_limits<double>::infinity(),
                                std::nan("")};
  for (const Axis::Scale kind : {Axis::linear, Axis::log, Axis::sizes}) {
    const Axis axis{"", number_text, kind};
    for (const double first : odd) {
      for (const double second : odd) {
        const AxisScale scale(axis, {first, second});
        EXPECT_TRUE(scale.position(first) >= 0 && scale.position(first) <= 100) << first << ", " << second;
        EXPECT_LE(scale.ticks().size(), 5U);
      }
    }
  }
}

TEST(AxisScale, AStallIsCutOffAndAnOrdinarySpreadIsNot) {
  for (const Axis::Scale kind : {Axis::linear, Axis::log}) {
    const Axis axis{"", number_text, kind};
    // The second is of two launches, whose median is stalled too.
    for (const Range& stalled : {Range{2, 1.9, 1e4}, Range{5e3, 2, 1e4}}) {
      const AxisScale scale(axis, values_to_fit(axis, {{1, 0.5, 1.9}, stalled}));
      EXPECT_TRUE(scale.cuts_off(stalled.high));
      EXPECT_GT(scale.position(2) - scale.position(1), 30);
      for (const double value : {0.5, 1.9, stalled.low}) EXPECT_FALSE(scale.cuts_off(value)) << value;
    }
    const AxisScale wide(axis, values_to_fit(axis, {{1, 1, 1}, {1e6, 1e6, 1e6}}));
    EXPECT_FALSE(wide.cuts_off(1) || wide.cuts_off(1e6));
  }
}

TEST(AxisScale, TheNewestOfManyCommitsIsLabelled) {
  Axis axis{"", number_text, Axis::linear};
  for (int i = 0; i < 50; ++i) axis.categories.push_back(std::to_string(i));
  EXPECT_EQ(labels(axis, {0, 49}), (Labels{"10", "23", "36", "49"}));
}

}  // namespace
}  // namespace wavebench::page
