#pragma once

#include <map>
#include <optional>
#include <set>

#include "validate/conformance.h"

namespace wavebench {

/// The cases of one MPI function that went wrong in one way, with the smallest as an example.
struct MpiFault {
  std::string function{};
  std::string symptom{};  ///< "wrong data", "error", "crash" or "hang".
  std::int64_t cases = 0;
  std::set<std::string> types{};  // These two are of all the cases.
  std::set<std::string> operations{};
  std::string case_name{};
  std::uint64_t seed = 0;
  int rank = 0;  ///< -1 if it is not known.
  std::string call{};
  std::vector<std::string> circumstances{};
  std::string element{};  // These three are of wrong data.
  std::string actual{};
  std::string expected{};
  std::string description{};
  std::string known_bug{};
  std::string reference{};
  std::string reproducer{};  ///< A path.
};

struct SweepResult {
  std::map<std::string, std::int64_t> cases{};  ///< By MPI function.
  std::uint64_t first_seed = 0;
  std::uint64_t last_seed = 0;
  double seconds = 0;
  std::vector<MpiFault> faults{};
  /// If several functions failed, those that the failed cases all call.
  std::vector<std::string> calls_in_common{};
};

/// How the MPI library did. Each function of the sweep counts as one check.
struct PlatformResult {
  std::string library{};
  int ranks = 0;  ///< 0 if no job ran.
  int nodes = 0;
  /// The launcher, hosts, binding and tuning, under the names that they have in a result file.
  std::map<std::string, std::string> job{};
  std::int64_t passed = 0;
  std::vector<CaseNote> failed{};
  std::vector<CaseNote> skipped{};
  /// Known bugs and limits of the library.
  std::vector<CaseNote> findings{};
  bool is_strict = false;  ///< Whether a finding is a failure.
  std::optional<SweepResult> sweep{};

  Verdict verdict() const {
    if (!failed.empty() || (is_strict && !findings.empty())) return Verdict::failed;
    return passed > 0 ? Verdict::passed : Verdict::skipped;
  }
};

/// Of the engines and, if it was checked, the platform.
inline Verdict overall_verdict(std::span<const ConformanceResult> results, const PlatformResult* platform) {
  const Verdict engines = overall_verdict(results);
  const Verdict other = platform != nullptr ? platform->verdict() : Verdict::skipped;
  return other == Verdict::failed || engines == Verdict::skipped ? other : engines;
}

}  // namespace wavebench
