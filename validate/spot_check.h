// A look at a few samples of an output, quick enough to follow every timed call. It only raises doubt:
// check_output has the verdict.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/batch_engine.h"
#include "validate/accuracy_rule.h"

namespace wavebench {

struct Spot {
  std::int64_t mask = 0;
  std::int64_t sample = 0;
  std::int64_t signal = 0;
};

/// The very last sample, which unfinished work is likeliest to lack, and then seeded ones: 64 at least, and
/// one for every mask. Each is the sample of a column.
std::vector<Spot> choose_spots(const BatchPlan& batch, std::uint64_t seed);

template <Real T>
class SpotCheck {
 public:
  /// Copies the taps.
  explicit SpotCheck(const MaskBank& bank, OutputKind output = OutputKind::coefficients,
                     std::int64_t signals = 1);

  /// `values` holds each spot's components in turn. No sample of `signal`, which holds all of the batch, is
  /// larger than `peak`. With `limits_rms`, it is noise of variance 1, and there are spots enough for the rms
  /// limit.
  bool passes(std::span<const T> signal, double peak, bool limits_rms, std::span<const Spot> spots,
              std::span<const T> values) const;

 private:
  MaskBank bank_;
  OutputKind output_;
  std::int64_t signals_;
  std::vector<T> taps_;
  std::vector<RowLimits> limits_;  ///< For a signal whose peak and rms are 1.
};

}  // namespace wavebench
