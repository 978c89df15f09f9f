#include "validate/conformance.h"

#include "core/error.h"
#include "tests/engines/engine_parameters.h"

namespace wavebench {
namespace {

class Conformance : public testing::TestWithParam<EngineParameter> {};

TEST_P(Conformance, EveryVariantPasses) {
  const auto& [engine, precision, options] = GetParam();
  const auto results = run_conformance(*engine, {.engine = options, .precisions = {precision}});
  ASSERT_FALSE(results.empty());
  std::string skips;
  for (const ConformanceResult& result : results) {
    for (const CaseNote& failure : result.failed) {
      ADD_FAILURE() << result.name() << " " << failure.name << ": " << failure.reason;
    }
    for (const CaseNote& skip : result.skipped) {
      EXPECT_TRUE(is_accepted_skip(GetParam(), skip.reason))
          << result.name() << " skipped " << skip.name << ": " << skip.reason;
    }
    if (!result.skipped.empty()) {
      skips += result.name() + " skipped " + std::to_string(result.skipped.size()) +
               " cases: " + result.skipped.front().reason + "\n";
    } else {
      EXPECT_EQ(result.verdict(), Verdict::passed) << result.name();
    }
  }
  // CTest would take a test that both fails and skips for a skip.
  if (!skips.empty() && !HasFailure()) GTEST_SKIP() << skips;
}

TEST(AcceptedSkips, AreOnlyThoseOfAMissingDevice) {
  const EngineInfo* cufft = &find_engine("gpu-cufft");
  EXPECT_TRUE(is_accepted_skip({cufft, Precision::f32}, "no GPU: no NVIDIA driver is installed"));
  EXPECT_FALSE(is_accepted_skip({cufft, Precision::f32}, "not implemented"));
  EXPECT_FALSE(is_accepted_skip({cufft, Precision::f32, {.device = Device::host}}, "no GPU: none"));
  EXPECT_FALSE(is_accepted_skip({&find_engine("cpu"), Precision::f32}, "no GPU: none"));
}

/// gpu-cufft on the host layer, which like the real one without cuFFT can plan only short masks.
EngineInfo without_cufft() {
  EngineInfo engine = find_engine("gpu-cufft");
  engine.plan = [sound = engine.plan](const Plan& plan) {
    if (plan.bank.max_length() >= 64) throw Unavailable("cannot load cuFFT");
    return sound(plan);
  };
  return engine;
}

ConformanceResult on_host(const EngineInfo& engine, const std::string& cases) {
  const EngineOptions options{.device = Device::host, .variant = "forward"};
  return run_conformance(engine, {.engine = options, .precisions = {Precision::f32}, .case_filter = cases})
      .at(0);
}

TEST(Delegation, AnotherEnginesKernelEarnsNoPass) {
  const ConformanceResult missing = on_host(without_cufft(), "-mask/real");
  EXPECT_EQ(missing.passed, 1);
  ASSERT_EQ(missing.delegated.size(), 1);
  EXPECT_EQ(missing.delegated[0].name, "one-short-mask/real");
  EXPECT_EQ(missing.delegated[0].reason, "only gpu-tiered ran");
  EXPECT_EQ(missing.verdict(), Verdict::skipped);
  EXPECT_EQ(on_host(find_engine("gpu-cufft"), "one-short-mask/real").verdict(), Verdict::incomplete);
  EXPECT_EQ(on_host(find_engine("gpu-cufft"), "-mask/real").verdict(), Verdict::passed);
  EXPECT_EQ(on_host(find_engine("gpu-tiered"), "one-short-mask/real").verdict(), Verdict::passed);
}

TEST(Delegation, AnEngineThatSkipsMostCasesIsIncomplete) {
  ConformanceResult result{.engine = "some", .variant = "", .passed = 1, .skipped = {{"a", "unsupported"}}};
  EXPECT_EQ(result.verdict(), Verdict::passed);
  result.skipped.push_back({"b", "unsupported"});
  EXPECT_EQ(result.verdict(), Verdict::incomplete);
  EXPECT_EQ(overall_verdict({&result, 1}), Verdict::incomplete);
}

INSTANTIATE_TEST_SUITE_P(, Conformance, testing::ValuesIn(engine_parameters()));

}  // namespace
}  // namespace wavebench
