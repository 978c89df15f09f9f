#pragma once

#include <algorithm>
#include <cstdint>

#include "core/engine.h"

namespace wavebench::cpu {

/// The run of a mask's taps that the engine applies.
struct MaskSupport {
  std::int64_t mask = 0;
  std::int64_t first = 0;
  std::int64_t count = 1;
  /// Tap `first` meets sample n + lead in output n, the next tap the sample before that, and so on.
  std::int64_t lead = 0;
  /// How far the shortcuts in its spectrum may move an output, for a signal that peaks at 1: half of the
  /// accuracy rule's limit, or 0 if that is beyond a double's range.
  double slack = 0;

  /// How far from n the samples of output n lie, at most.
  std::int64_t reach() const { return std::max(lead, count - 1 - lead); }
};

/// Leaves out the taps that can never meet a sample, and then end taps whose magnitudes add up to no more
/// than eps * sqrt(sum |h|^2) over the rest. For every signal x, that moves an output by at most eps *
/// sqrt(sum |h|^2) * max|x|, and a row's rms by at most eps * sqrt(sum |h|^2) * rms(x): no more than a ninth
/// of either bound of the accuracy rule.
MaskSupport find_support(const Plan& plan, std::int64_t mask);

}  // namespace wavebench::cpu
