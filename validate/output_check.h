// Checks an engine's whole output by the accuracy rule. docs/accuracy.md states the rule.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/engine.h"
#include "validate/accuracy_rule.h"
#include "validate/stored_output.h"

namespace wavebench {

struct CheckOptions {
  /// The columns that the output holds. Unset: all.
  std::optional<SampleRange> range{};
  /// In values, as for Engine::run. Unset: each row follows the last.
  std::optional<std::int64_t> row_stride{};
  /// Adds the rule's limit on the rms error, which holds only for a signal of zero-mean noise. Benchmarks set
  /// it.
  bool zero_mean_noise = false;
  /// 0: all that OpenMP offers.
  int threads = 0;
  /// As in a BatchPlan. Each of the signals, which lie end to end, has limits of its own.
  Reduction reduction{};
  std::int64_t signals = 1;
};

/// Checks every element of `output`, which an engine made from `bank` (not yet rounded) and `signal`. A small
/// case is compared with the truth. A large one is compared with `fftw` in f64, itself compared with the
/// truth at both ends and at seeded positions. Throws InputError if the sizes disagree, and Error if `fftw`
/// is wrong. A wrong output is diagnosed.
CheckResult check_output(const MaskBank& bank, std::span<const float> signal, std::span<const float> output,
                         const CheckOptions& options = {});
CheckResult check_output(const MaskBank& bank, std::span<const double> signal, std::span<const double> output,
                         const CheckOptions& options = {});

/// The same for an output that is read a piece at a time. Its sizes are the caller's to check.
CheckResult check_output(const StoredOutput& output);
/// The same verdict, without the search for a cause.
bool passes(const StoredOutput& output);

}  // namespace wavebench
