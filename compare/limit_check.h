// A run, held to a limits file. docs/limits.md gives the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compare/comparison.h"
#include "compare/limits.h"

namespace wavebench {

enum class LimitVerdict : std::uint8_t {
  within,
  above,
  below,
  failed,     ///< The case failed, whether or not it has a limit.
  skipped,    ///< The case has a limit, and was skipped.
  missing,    ///< The case was timed, and lacks the metric.
  unmatched,  ///< The limit is for no case of the run.
};

std::string to_string(LimitVerdict verdict);

/// One metric of one case. Amounts are in seconds, bytes or items.
struct CheckedValue {
  std::string name{};    ///< The case's, or the pattern that matched none.
  std::string metric{};  ///< Empty for a failed or skipped case.
  LimitVerdict verdict = LimitVerdict::within;
  std::string note{};  ///< Why there is no value, or what was amiss in timing it.
  std::optional<double> value{};
  std::optional<double> reference{};
  std::optional<double> low{};  ///< The least that passes.
  std::optional<double> high{};
  std::int64_t samples = 0;
  LimitUnit unit{};                   ///< In which to show it.
  std::vector<std::size_t> limits{};  ///< The indices of those that it was held to.
};

struct LimitCheckOptions {
  CaseFilter filter{""};  ///< The cases to check.
  bool fail_on_uncovered = false;
};

struct LimitCheck {
  LimitCheckOptions options{};
  /// Only its differences and new findings, with the good run as the base. To be shown before anything else.
  Comparison platform{};
  std::vector<CheckedValue> values{};
  std::vector<std::string> uncovered{};  ///< The timed cases that no limit bounds.
  std::vector<std::string> idle{};       ///< The place of each limit that had no effect, and why.
  bool partial = false;                  ///< Whether the run was unfinished. It then never passes.
};

/// Throws InputError if a case gets a reference and no tolerance.
LimitCheck check_limits(const ResultFile& results, const LimitsFile& file,
                        const LimitCheckOptions& options = {});

GateOutcome outcome(const LimitCheck& check);

/// The outcome and its causes, with no names from the files in it.
std::string headline(const LimitCheck& check);

}  // namespace wavebench
