// Judges the calls of a convolution case, on a CPU or a GPU, from inputs that the engine never sees.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bench/convolution/fresh_signal.h"
#include "validate/spot_check.h"

namespace wavebench {

/// Roughly what check_output takes over that many samples of each mask.
double full_check_seconds(const MaskBank& bank, std::int64_t samples);

Counters shape_counters(const MaskBank& bank, std::int64_t samples);

/// Throws WrongResult unless the check passed. Otherwise gives its figures and the shape, as counters.
Findings findings_of(const CheckResult& result, const MaskBank& bank, std::int64_t samples);

/// The output is whole rows, one after the other.
template <Real T>
class ConvolutionJudge {
 public:
  /// What a call left behind.
  struct Evidence {
    std::span<const T> signal;  ///< The engine's copy.
    std::span<const T> spots;   ///< The output at spot_offsets(), as it was at the moment of return.
  };

  /// Its bank is the one that the engine is planned with, and that must come later.
  ConvolutionJudge(const BatchPlan& batch, const OwnSignal& own, int threads);

  /// Draws the call's signal and its spots.
  void renew(const Call& call);
  const FreshSignal<T>& signal() const { return signal_; }
  /// Where each spot's components start in the output. Their number never changes.
  const std::vector<std::int64_t>& spot_offsets() const { return offsets_; }

  bool passes_spot_check(const Evidence& evidence) const;
  /// Throws WrongResult if an input was modified, if work went on after the call, or if any element breaks
  /// the accuracy rule. If `output` is a copy, `refresh` waits for all work and copies it again. Unless the
  /// engine made the output itself, `was_filled` as the call says.
  Findings check_all(const Evidence& evidence, std::span<const T> output,
                     const std::function<void()>& refresh = {}, bool was_filled = true) const;

 private:
  bool has_kept_spots(const Evidence& evidence, std::span<const T> output) const;

  BatchPlan given_;
  MaskBank bank_;
  FreshSignal<T> signal_;
  SpotCheck<T> spot_check_;
  bool proves_little_;  ///< The user's signal makes the limit as large as the output's own variation.
  Call call_;
  std::vector<Spot> spots_;
  std::vector<std::int64_t> offsets_;
};

}  // namespace wavebench
