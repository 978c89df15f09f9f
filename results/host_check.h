// A GPU case that passes on the host layer has no time, so a result file lists it as skipped.
#pragma once

#include <algorithm>
#include <vector>

#include "results/result_file.h"

namespace wavebench {

/// How the reason of such a case begins.
inline constexpr const char* right_on_host = "right on the host layer, which has no GPU time to report";

inline std::size_t count_right_on_host(const std::vector<UntimedCase>& skipped) {
  const auto is_right = [](const UntimedCase& item) { return item.reason.starts_with(right_on_host); };
  return static_cast<std::size_t>(std::ranges::count_if(skipped, is_right));
}

}  // namespace wavebench
