// Faults that other CWT libraries have had, for every engine.
#include <malloc.h>

#include <cmath>
#include <numbers>

#include "core/error.h"
#include "core/mask_recipes.h"
#include "core/signal.h"
#include "tests/engines/engine_parameters.h"

// The sanitizer's allocator stands in for the C library's, and keeps its own count.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" __attribute__((weak)) std::size_t __sanitizer_get_current_allocated_bytes();

namespace wavebench {
namespace {

using std::numbers::pi;
using Row = std::vector<std::complex<double>>;
using Signal = std::vector<double>;

MaskBank exact_bank(const char* wavelet, const char* scales) {
  return make_bank({.recipe = Recipe::exact, .wavelet = Wavelet(wavelet), .scales = parse_scales(scales)});
}

Signal impulse() {
  Signal signal(50);
  signal[25] = 1;
  return signal;
}

/// A sine with a period of 20 samples.
Signal tone(double degrees) {
  Signal signal(600);
  for (std::size_t n = 0; n < signal.size(); ++n)
    signal[n] = std::sin(2 * pi * static_cast<double>(n) / 20 + degrees * pi / 180);
  return signal;
}

std::size_t allocated_bytes() {
  if (__sanitizer_get_current_allocated_bytes != nullptr) return __sanitizer_get_current_allocated_bytes();
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

class CwtFaults : public testing::TestWithParam<EngineParameter> {
 protected:
  void SetUp() override {
    try {
      transform(exact_bank("cmor1.5-1.0", "1"), {1});
    } catch (const Unavailable& reason) {
      ASSERT_TRUE(is_accepted_skip(GetParam(), reason.what())) << reason.what();
      GTEST_SKIP() << reason.what();
    }
  }

  /// The rows, one after the other.
  static Row transform(const MaskBank& bank, const Signal& signal) {
    const EngineParameter& tested = GetParam();
    return with_precision(tested.precision, [&]<Real T>(T) {
      const auto components = static_cast<std::size_t>(bank.components());
      std::vector<T> output(signal.size() * static_cast<std::size_t>(bank.size()) * components);
      tested.engine->plan({bank, std::ssize(signal), tested.precision, tested.options})
          ->run(checked_signal<T>(signal), output);
      Row row;
      for (std::size_t i = 0; i < output.size(); i += components)
        row.emplace_back(output[i], components == 2 ? output[i + 1] : 0);
      return row;
    });
  }

  static double tolerance() { return 100 * epsilon(GetParam().precision); }
};

TEST_P(CwtFaults, AnImpulsePeaksWhereItIs) {
  for (const char* wavelet : {"morl", "mexh", "cmor1.5-1.0"}) {
    for (const char* scale : {"1", "2", "2.3", "3/2", "7", "40"}) {
      const Row row = transform(exact_bank(wavelet, scale), impulse());
      const auto peak = std::ranges::max_element(row, {}, [](auto value) { return std::abs(value); });
      EXPECT_EQ(peak - row.begin(), 25) << wavelet << " at scale " << scale;
    }
  }
}

TEST_P(CwtFaults, AMorletsResponseHasAnEvenRealAndAnOddImaginaryPart) {
  const Row row = transform(exact_bank("cmor1.5-1.0", "2.3"), impulse());
  EXPECT_GT(row[26].imag(), 0.1);
  for (std::size_t k = 0; k < 25; ++k) {
    EXPECT_NEAR(row[25 + k].real(), row[25 - k].real(), tolerance()) << k;
    EXPECT_NEAR(row[25 + k].imag(), -row[25 - k].imag(), tolerance()) << k;
  }
}

// The mask reaches 160 samples. At its own scale s, it gives a unit sine the magnitude s / 2.
TEST_P(CwtFaults, AToneHasAFlatMagnitudeAwayFromTheEnds) {
  const Row row = transform(exact_bank("cmor1.5-1.0", "20"), tone(0));
  for (std::size_t n = 160; n < 440; ++n) ASSERT_NEAR(std::abs(row[n]), 10, 10 * tolerance()) << n;
}

TEST_P(CwtFaults, ASineThatLeadsHasAPositivePhase) {
  const MaskBank bank = exact_bank("cmor1.5-1.0", "20");
  const Row leading = transform(bank, tone(30));
  const Row lagging = transform(bank, tone(0));
  for (std::size_t n = 160; n < 440; ++n)
    ASSERT_NEAR(std::arg(leading[n] / lagging[n]), pi / 6, tolerance()) << n;
}

TEST_P(CwtFaults, OneSampleGivesOneColumn) {
  const Row column = transform(exact_bank("morl", "1,2.3,40"), {5});
  ASSERT_EQ(column.size(), 3);
  for (const auto value : column) EXPECT_NEAR(value.real(), 5, 5 * tolerance());
}

TEST_P(CwtFaults, AThousandPlansAndRunsLeaveMemoryFlat) {
  const MaskBank bank = random_bank({3, 200}, false, 1);
  const Signal signal = noise<double>(256, 1);
  for (int cycle = 0; cycle < 20; ++cycle) transform(bank, signal);  // Thread pools and caches fill.
  const std::size_t before = allocated_bytes();
  for (int cycle = 0; cycle < 1000; ++cycle) transform(bank, signal);
  EXPECT_LT(allocated_bytes(), before + 16000);  // Under 16 bytes a cycle, less than any allocation.
}

INSTANTIATE_TEST_SUITE_P(Each, CwtFaults, testing::ValuesIn(engine_parameters()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace wavebench
