// What `wavebench run` was asked to do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "flags/suite.h"

namespace wavebench {

struct SuiteDefaults {
  int launches;
  double min_seconds;
  double timeout_seconds;
};

// Launches differ more than rounds within one do, so time goes to more launches rather than longer ones. A
// timeout leaves room for the suite's slowest case on a machine several times slower than usual.
inline constexpr SuiteDefaults quick_defaults{3, 0.05, 120};
inline constexpr SuiteDefaults full_defaults{10, 0.2, 1800};

struct RunOptions {
  std::optional<Suite> suite;
  std::string filter;
  std::string out;
  std::optional<int> launches;
  std::optional<double> min_seconds;
  std::optional<double> timeout_seconds;
  std::vector<std::string> binaries;
  bool list = false;
  bool resume = false;
  bool require_gpu = false;

  /// Someone who names cases but no suite means those cases, whichever suite has them.
  Suite cases() const { return suite.value_or(filter.empty() ? Suite::quick : Suite::full); }
  SuiteDefaults effort() const { return suite == Suite::full ? full_defaults : quick_defaults; }
};

}  // namespace wavebench
