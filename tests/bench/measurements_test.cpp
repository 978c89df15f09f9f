#include <gtest/gtest.h>

#include <algorithm>

#include "bench/convolution/workloads.h"
#include "bench/cpu/mask_measurement.h"
#include "bench/harness/limit_kernels.h"
#include "bench/harness/limit_measurements.h"
#include "core/buffer.h"

namespace wavebench {
namespace {

TEST(Workloads, HaveTheirDocumentedShapes) {
  std::vector<std::string> shapes;
  for (const Workload& workload : standard_workloads()) {
    const MaskBank bank = workload.bank();
    EXPECT_EQ(workload.output_values(), workload.samples * bank.size() * bank.components());
    shapes.push_back(workload.name + " " + std::to_string(workload.samples) + " x " +
                     std::to_string(bank.size()) + ", " + std::to_string(bank.length(0)) + ".." +
                     std::to_string(bank.max_length()));
  }
  EXPECT_EQ(shapes,
            (std::vector<std::string>{"morlet 1048576 x 128, 17..2049", "short 1048576 x 16, 17..257",
                                      "long 1048576 x 32, 1025..32769", "complex 131072 x 512, 33..1025",
                                      "smooth 1048576 x 64, 65..65537", "random 1048576 x 64, 1..4096",
                                      "tiny 1024 x 32, 17..513"}));
}

TEST(Workloads, OwnBanksShareANameOnlyIfTheyAreAlike) {
  const auto named = [](const char* scales) {
    return custom_workload(MaskSpec{.scales = parse_scales(scales)}).name;
  };
  EXPECT_EQ(named("1:3"), named("1,2,3"));
  EXPECT_NE(named("1:3"), named("1,2.5,3"));
  EXPECT_NE(custom_workload(MaskBank::from_real({{1, 2}, {3}})).name,
            custom_workload(MaskBank::from_real({{1}, {2, 3}})).name);
}

TEST(MaskCheck, PassesTheRecipesAndCatchesOneBadTap) {
  for (const Workload& workload : standard_workloads()) {
    if (!workload.spec) continue;
    const MaskBank bank = workload.bank();
    EXPECT_NO_THROW(check_bank(*workload.spec, bank, Precision::f64)) << workload.name;
    std::vector<double> values(bank.values().begin(), bank.values().end());
    values[3] += 1e-9;
    EXPECT_THROW(check_bank(*workload.spec, {values, workload.lengths, bank.is_complex()}, Precision::f64),
                 WrongResult);
  }
}

TEST(Limits, EveryStoreMethodWritesItsWordsAndNoMore) {
  Buffer<std::uint32_t> words(200);
  for (const StoreMethod method : {StoreMethod::memset, StoreMethod::plain, StoreMethod::streaming}) {
    for (std::size_t count = 0; count < 150; ++count) {
      std::ranges::fill(words.span(), 0);
      store_bytes(words.span().first(count), 7, method);
      ASSERT_EQ(std::ranges::count(words.span().first(count), 0x07070707U), count);
      ASSERT_EQ(std::ranges::count(words.span(), 0U), 200 - count);
    }
  }
}

TEST(Limits, PassOnlyIfTheWorkWasDoneAfterArming) {
  for (const auto& limit : {measure_write(5001, Precision::f64, 1), measure_fma(Precision::f32, 3),
                            measure_fma(Precision::f64, 1)}) {
    limit->run(1);
    limit->arm();
    EXPECT_THROW(limit->check(), WrongResult);
    limit->run(1);
    const Findings findings = limit->check();
    EXPECT_TRUE(findings.bytes == 5001 * 8 || findings.items > 0);
  }
}

TEST(Limits, AnOutputLargerThanMemoryIsASkip) {
  EXPECT_THROW(measure_write(std::int64_t{1} << 50, Precision::f32, 1), Unavailable);
}

}  // namespace
}  // namespace wavebench
