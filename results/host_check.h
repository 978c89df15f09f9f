// A GPU case that passes on the host layer has no time, so a result file lists it as skipped.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/wording.h"
#include "results/result_file.h"

namespace wavebench {

/// How the reason of such a case begins.
inline constexpr const char* right_on_host = "right on the host layer, which has no GPU time to report";

inline bool is_right_on_host(const UntimedCase& item) { return item.reason.starts_with(right_on_host); }

/// The reason of a case that passed. `ran` is its label of that name, if it has one.
inline std::string right_on_host_reason(const std::string& ran) {
  return with_note(right_on_host, ran.empty() ? "" : "ran " + ran);
}

/// The note in such a reason, as in "ran gpu-tiered", or "".
inline std::string borrowed_kernels(const UntimedCase& item) {
  const std::size_t open = item.reason.find('(');
  return open == std::string::npos ? "" : item.reason.substr(open + 1, item.reason.rfind(')') - open - 1);
}

inline std::size_t count_right_on_host(const std::vector<UntimedCase>& skipped) {
  return static_cast<std::size_t>(std::ranges::count_if(skipped, is_right_on_host));
}

}  // namespace wavebench
