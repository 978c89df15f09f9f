// The conformance suite and the full check, on engines that take batches by themselves and get them wrong.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/mask_recipes.h"
#include "core/signal.h"
#include "reference/direct_engine.h"
#include "validate/conformance.h"
#include "validate/output_check.h"

namespace wavebench {
namespace {

/// What it does to a row after the adapter has made it, given the row's signal.
using RowFault = std::function<void(std::span<float> row, std::int64_t signal)>;

struct SpoiledBatch : BatchEngineOf<float> {
  SpoiledBatch(const BatchPlan& batch, RowFault row_fault)
      : BatchEngineOf(batch), sound(plan_batch(direct_engine(), batch)), fault(std::move(row_fault)) {}

  void compute(const BatchJob<float>& job) override {
    const std::int64_t values = job.columns.size() * batch().components();
    sound->run(std::span(job.input, job.signals * job.samples), job.columns,
               std::span(job.output, job.row(job.signals - 1, job.masks - 1) + values), job.row_stride);
    for (std::int64_t signal = 0; signal < job.signals; ++signal)
      fault({job.row(signal, 0), job.row(signal, 0) + values}, signal);
  }

  std::unique_ptr<BatchEngine> sound;
  RowFault fault;
};

std::string first_failure(const std::string& cases, const RowFault& fault) {
  EngineInfo engine = direct_engine();
  engine.plan_batch = [&](const BatchPlan& batch) { return std::make_unique<SpoiledBatch>(batch, fault); };
  const ConformanceResult result =
      run_conformance(engine, {.precisions = {Precision::f32}, .case_filter = cases}).front();
  return result.failed.empty() ? "" : result.failed.front().reason;
}

TEST(BatchFaults, AreCaughtByTheConformanceSuite) {
  using testing::HasSubstr;
  using Row = std::span<float>;
  EXPECT_EQ(first_failure("batch", [](Row, std::int64_t) {}), "");
  EXPECT_THAT(first_failure("hop:20/", [](Row row, std::int64_t) { row.back() = 0; }),
              HasSubstr("sample 1200"));
  EXPECT_THAT(first_failure("power/", [](Row row, std::int64_t) { row[0] = -row[0]; }),
              HasSubstr("sample 0"));
  // As much as a loud neighbour's rounding errors would leave.
  EXPECT_THAT(
      first_failure("batch/", [](Row row, std::int64_t signal) { row[0] += signal == 3 ? 1e-7F : 0; }),
      HasSubstr("signal 3, mask 0"));
}

TEST(BatchFaults, AreCaughtInAnOutputTooLargeForTheTruth) {
  const BatchPlan batch{{random_bank({900, 64}, true, 1), 2001, Precision::f32}, {2, OutputKind::power}, 20};
  const auto signals = noise<float>(batch.signals * batch.plan.samples, 2);
  std::vector<float> output(batch.signals * 2 * batch.columns());
  plan_batch(direct_engine(), batch)->run(signals, output);
  const CheckOptions options{.zero_mean_noise = true, .reduction = batch.reduction, .signals = batch.signals};
  EXPECT_TRUE(check_output(batch.plan.bank, signals, output, options).passed());

  const float right = output[(17 * 2 + 1) * batch.columns() + 500];
  output[(17 * 2 + 1) * batch.columns() + 500] += 1;
  const CheckResult result = check_output(batch.plan.bank, signals, output, options);
  EXPECT_THAT(describe(result), testing::HasSubstr("signal 17, mask 1, sample 1000"));
  EXPECT_FALSE(result.passed());
  EXPECT_NEAR(result.worst.expected.real(), right, 1e-2);
  EXPECT_NEAR(result.worst.actual.real(), right + 1, 1e-2);
}

}  // namespace
}  // namespace wavebench
