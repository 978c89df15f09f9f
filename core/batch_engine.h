// Convolution of several signals of one length on one plan, keeping only what a Reduction asks for. Every
// engine can do it through plan_batch, in core/registry.h.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/engine.h"
#include "core/reduction.h"

namespace wavebench {

struct BatchPlan {
  Plan plan;  ///< Its samples are those of each signal.
  Reduction reduction{};
  /// The number of signals to be best at. A run may have more or fewer.
  std::int64_t signals = 1;

  std::int64_t columns() const { return reduction.columns_before(plan.samples); }
  /// The values in a column: 2 for complex coefficients, and otherwise 1.
  int components() const { return reduction.components(plan.bank.components()); }
  /// The samples from the first of those columns to the last. There must be at least one.
  SampleRange samples_of(SampleRange range) const {
    return {range.begin * reduction.hop, (range.end - 1) * reduction.hop + 1};
  }
  /// Whether it asks for no more than a Plan does.
  bool is_plain() const { return reduction.keeps_all() && signals == 1; }
};

/// One run, already checked against the plan. The columns are not empty. Nothing is aligned beyond T.
template <Real T>
struct BatchJob {
  const T* input;  ///< The signals, one after the other.
  std::int64_t signals;
  std::int64_t samples;  ///< Of each.
  std::int64_t masks;
  SampleRange columns;
  T* output;
  std::int64_t row_stride;  ///< In values of T.

  std::span<const T> signal(std::int64_t index) const {
    return {input + index * samples, static_cast<std::size_t>(samples)};
  }
  /// Where column columns.begin of that signal's row for a mask goes.
  T* row(std::int64_t signal, std::int64_t mask) const {
    return output + (signal * masks + mask) * row_stride;
  }
};

/// Throws InputError unless `values` are a whole number of signals, `columns` lie within a row, and the rows
/// fit `output_size` values at that stride.
void check_batch_layout(const BatchPlan& batch, std::int64_t values, SampleRange columns,
                        std::int64_t output_size, std::int64_t row_stride);

/// Planned once and run many times, by one thread at a time. To write one, see BatchEngineOf.
class BatchEngine {
 public:
  BatchEngine(const BatchEngine&) = delete;
  BatchEngine& operator=(const BatchEngine&) = delete;
  virtual ~BatchEngine() = default;

  const BatchPlan& batch() const { return batch_; }

  /// `signals` holds one or more, end to end. Writes `columns` of the first signal's rows, then of the next
  /// one's, with rows `row_stride` values apart. Otherwise it is as Engine::run.
  void run(std::span<const float> signals, SampleRange columns, std::span<float> output,
           std::int64_t row_stride);
  void run(std::span<const double> signals, SampleRange columns, std::span<double> output,
           std::int64_t row_stride);

  /// Writes whole rows, one after the other.
  void run(std::span<const float> signals, std::span<float> output);
  void run(std::span<const double> signals, std::span<double> output);

  /// As in Engine.
  virtual std::string suspicion() const { return {}; }
  /// As in Engine, for each signal.
  virtual double flops() const { return 0; }

 private:
  template <Real T>
  friend class BatchEngineOf;
  BatchEngine(BatchPlan batch, Precision implemented);

  BatchPlan batch_;
};

template <Real T>
class BatchEngineOf : public BatchEngine {
 public:
  explicit BatchEngineOf(const BatchPlan& batch) : BatchEngine(batch, precision_of<T>) {}
  virtual void compute(const BatchJob<T>& job) = 0;
};

}  // namespace wavebench
