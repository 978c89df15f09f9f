// Runs any engine over whole signals for a caller that owns the arrays: with an edge rule, with the output's
// axes in either order, and in pieces between which the caller may give up.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "core/edge_rule.h"
#include "core/registry.h"

namespace wavebench {

/// The row of a signal and a mask starts at signal * signal_stride + mask * row_stride, in values of T.
template <Real T>
struct BatchOutput {
  T* values;
  std::int64_t signal_stride;
  std::int64_t row_stride;
};

/// Called between the pieces of a run. It may throw.
using BetweenPieces = std::function<void()>;

/// How an engine that assumes zeros gives another edge rule, and how its work is cut up.
struct PaddedBatch {
  /// Throws InputError for an impossible plan. `cost_per_tap` is as in EngineInfo.
  PaddedBatch(const BatchPlan& wanted, EdgeRule edge_rule, bool cost_per_tap);

  BatchPlan plan;  ///< For the padded signals.
  EdgeRule rule;
  std::int64_t samples;     ///< Of a signal without its padding.
  std::int64_t before = 0;  ///< The padding before it: a multiple of the hop.
  SampleRange columns;      ///< Those of the plan that are wanted.
  std::int64_t piece_columns = 0;
  std::int64_t piece_signals = 0;  ///< Above 1 only if a piece has whole rows.

  /// The number of signals in `input`. Throws InputError unless that is whole, and the output's rows overlap
  /// neither each other nor the input.
  template <Real T>
  std::int64_t count_signals(std::span<const T> input, const BatchOutput<T>& output) const;
};

/// Planned once and run many times, by one thread at a time.
class FilterBank {
 public:
  FilterBank(const EngineInfo& engine, const BatchPlan& batch, EdgeRule rule);

  /// `input` holds the signals end to end. Throws InputError, before it writes anything, if a sample is not
  /// finite.
  template <Real T>
  void run(std::span<const T> input, const BatchOutput<T>& output, const BetweenPieces& between);

 private:
  PaddedBatch batch_;
  std::unique_ptr<BatchEngine> engine_;
};

}  // namespace wavebench
