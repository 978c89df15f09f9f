// How much of a GPU's measured limits a case's kernels reach.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "results/case_summary.h"

namespace wavebench {

/// A case's rate, and the most that the device was measured to do.
struct Share {
  double rate = 0;
  double limit = 0;

  double part() const { return rate / limit; }
};

/// Each is unset if the case has no such rate, or the run no such limit.
struct DeviceShares {
  /// Of limit/gpu-copy. It can exceed the whole, since data in L2 moves faster than device memory.
  std::optional<Share> bandwidth{};
  /// Of limit/gpu-fma in the case's precision, counting the direct sum's FLOP. It never exceeds the whole.
  std::optional<Share> arithmetic{};
  /// Whether `arithmetic` is unset because it would: the engine cannot have done those FLOP on those units.
  bool beats_direct_sum = false;
};

/// The timed case of that name in the same run, or null.
using FindCase = std::function<const CaseSummary*(const std::string& name)>;

/// For a case of a GPU engine.
DeviceShares device_shares(const CaseSummary& item, const FindCase& find);

}  // namespace wavebench
