// The input of a convolution case, which is new for every call.
#pragma once

#include <cstdint>
#include <span>

#include "bench/convolution/workloads.h"
#include "bench/harness/checked_calls.h"
#include "core/buffer.h"

namespace wavebench {

/// No sample of that noise is larger.
inline constexpr double noise_peak = 3.465;

/// Samples `first` onwards of white noise with mean 0 and variance 1. Each is the sum of four uniform draws:
/// a normal one would take longer to draw than most engines take to filter it.
template <Real T>
void draw_noise(std::span<T> samples, std::uint64_t seed, std::int64_t first = 0);

/// The private copy of a signal, which no engine is given.
template <Real T>
class FreshSignal {
 public:
  /// Throws Unavailable if the precision cannot safely hold the user's signal.
  FreshSignal(std::int64_t samples, OwnSignal own, int threads);

  /// Draws new noise. A user's signal is rotated and scaled, and one stretch of it is negated, which keeps
  /// its zeros and nearly all of its shape. The warm-up is noise even then, since only that shows low
  /// precision.
  void renew(const Call& call);
  void copy_to(std::span<T> given) const;
  bool equals(std::span<const T> given) const;
  /// Throws WrongResult unless the engine has left its copy as it was.
  void require_unchanged(std::span<const T> given) const;

  std::span<const T> samples() const { return samples_.span(); }
  bool is_noise() const { return is_noise_; }
  /// No sample is larger.
  double peak() const { return is_noise_ ? noise_peak : own_peak_ * gain_; }

 private:
  void vary_own(const Call& call);

  OwnSignal own_;
  double own_peak_ = 0;
  double gain_ = 1;
  bool is_noise_ = true;
  int threads_;
  Buffer<T> samples_;
};

}  // namespace wavebench
