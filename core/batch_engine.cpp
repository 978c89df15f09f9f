#include "core/batch_engine.h"

#include <iterator>
#include <utility>

#include "core/error.h"
#include "core/run_checks.h"

namespace wavebench {
namespace {

template <Real T>
void run_batch_checked(BatchEngine& engine, std::span<const T> signals, SampleRange columns,
                       std::span<T> output, std::int64_t row_stride) {
  const BatchPlan& batch = engine.batch();
  const Plan& plan = batch.plan;
  check_precision(plan, precision_of<T>);
  check_batch_layout(batch, std::ssize(signals), columns, std::ssize(output), row_stride);
  if (columns.size() == 0) return;
  const BatchJob<T> job{signals.data(), std::ssize(signals) / plan.samples,
                        plan.samples,   plan.bank.size(),
                        columns,        output.data(),
                        row_stride};
  const std::int64_t extent =
      (job.signals * job.masks - 1) * row_stride + columns.size() * batch.components();
  check_apart(std::as_bytes(signals), std::as_bytes(output.first(static_cast<std::size_t>(extent))));
  // Only BatchEngineOf can construct a BatchEngine, and its constructor ties T to the plan's precision.
  static_cast<BatchEngineOf<T>&>(engine).compute(job);
}

}  // namespace

void check_batch_layout(const BatchPlan& batch, std::int64_t values, SampleRange columns,
                        std::int64_t output_size, std::int64_t row_stride) {
  using std::to_string;
  const std::int64_t samples = batch.plan.samples;
  if (values == 0 || values % samples != 0) {
    throw InputError("the engine was planned for signals of " + to_string(samples) + " samples and given " +
                     to_string(values) + " in all");
  }
  if (columns.begin < 0 || columns.end < columns.begin || columns.end > batch.columns()) {
    throw InputError("the range " + to_string(columns.begin) + ".." + to_string(columns.end) +
                     " is not within a row's " + to_string(batch.columns()) + " columns");
  }
  if (columns.size() == 0) return;
  check_rows_fit(values / samples * batch.plan.bank.size(), columns.size() * batch.components(), output_size,
                 row_stride);
}

BatchEngine::BatchEngine(BatchPlan batch, Precision implemented) : batch_(std::move(batch)) {
  check_plan(batch_.plan, implemented);
  check_hop(batch_.reduction.hop);
  if (batch_.signals < 1) throw InputError("a batch needs at least one signal");
}

void BatchEngine::run(std::span<const float> signals, SampleRange columns, std::span<float> output,
                      std::int64_t row_stride) {
  run_batch_checked(*this, signals, columns, output, row_stride);
}

void BatchEngine::run(std::span<const double> signals, SampleRange columns, std::span<double> output,
                      std::int64_t row_stride) {
  run_batch_checked(*this, signals, columns, output, row_stride);
}

void BatchEngine::run(std::span<const float> signals, std::span<float> output) {
  run(signals, {0, batch_.columns()}, output, batch_.columns() * batch_.components());
}

void BatchEngine::run(std::span<const double> signals, std::span<double> output) {
  run(signals, {0, batch_.columns()}, output, batch_.columns() * batch_.components());
}

}  // namespace wavebench
