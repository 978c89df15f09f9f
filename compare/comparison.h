// Two sets of results, compared case by case. docs/ci-gating.md gives the method.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "results/case_filter.h"
#include "results/case_id.h"
#include "results/result_file.h"

namespace wavebench {

enum class SpeedVerdict : std::uint8_t { slower, faster, unchanged, inconclusive };

std::string to_string(SpeedVerdict verdict);

struct Interval {
  double low = 0;
  double high = 0;
};

/// A case that has times on both sides.
struct CaseComparison {
  std::string name;
  double base_seconds = 0;  ///< The median of the samples, or their mean under `from_aggregates`.
  double new_seconds = 0;
  std::int64_t base_samples = 0;
  std::int64_t new_samples = 0;
  double ratio = 1;                    ///< New time over base time: above 1 is slower.
  std::optional<Interval> interval{};  ///< 95% for `ratio`, if there are samples enough for one.
  double p_value = 1;                  ///< Corrected for the number of cases and of looks at them.
  SpeedVerdict verdict = SpeedVerdict::inconclusive;
  std::string reason{};             ///< Why it is inconclusive, or that the change is gross.
  std::int64_t samples_needed = 0;  ///< A side, if more samples could decide it; otherwise 0.
  bool gated = true;                ///< False for oversubscribed MPI times, which never fail a gate.
  std::int64_t base_throttled = 0;  ///< How many of the samples were timed on a throttled GPU.
  std::int64_t new_throttled = 0;
  double threshold = 0.05;       ///< The one that holds for this case, as a fraction.
  double threshold_p_value = 1;  ///< Against a change of just the threshold, and not corrected.
  bool gross = false;            ///< Whether `max_ratio` gave the verdict, where no test did.
  bool from_aggregates = false;  ///< Whether a side has only a mean, a deviation and a count.

  bool took_turns = false;  ///< Whether the two builds were alive together in every pair.

  /// Whether it times the machine, and none of the code under test.
  bool is_limit() const { return CaseId::parse(name).is_limit(); }
  /// Whether it is called slower or faster although the GPU's clocks could be the cause.
  bool changed_while_throttled() const {
    return (verdict == SpeedVerdict::slower || verdict == SpeedVerdict::faster) &&
           base_throttled + new_throttled > 0;
  }
};

enum class CounterVerdict : std::uint8_t { worse, better, unchanged, inconclusive, missing, added };

std::string to_string(CounterVerdict verdict);

/// A gated counter of a case that has times on both sides.
struct CounterComparison {
  std::string name{};  ///< Of the case.
  std::string counter{};
  std::optional<double> base_value{};  ///< The median of the samples, if that side has the counter.
  std::optional<double> new_value{};
  std::int64_t base_samples = 0;
  std::int64_t new_samples = 0;
  double tolerance = 0;  ///< As a fraction of the base value.
  bool higher_is_worse = true;
  bool exact = false;  ///< Whether it was taken to have no noise, and so needed no test.
  bool gated = true;   ///< False for a noisy counter of an oversubscribed case.
  CounterVerdict verdict = CounterVerdict::inconclusive;
  std::string reason{};
  bool from_limits = false;  ///< Whether a limits file gates it, and no `--counter`.
};

/// A case whose worst error ratio has grown tenfold and is above 0.1.
struct ErrorGrowth {
  std::string name;
  double base_error_ratio = 0;
  double new_error_ratio = 0;
};

/// A context field that bears on speed, such as the CPU, the threads or the build type.
struct ContextDifference {
  std::string field;
  std::string base_value;
  std::string new_value;
};

/// Gives some cases a threshold of their own, or gates one of their counters.
struct GateRule {
  CaseFilter pattern{""};
  std::string counter{};              ///< Empty for the time.
  std::optional<double> tolerance{};  ///< As a fraction. If unset, CompareOptions::threshold.
  /// Of a counter. If unset, lower is worse for a rate such as `items_per_second`, and otherwise higher.
  std::optional<bool> higher_is_worse{};
  bool from_limits = false;
};

class LimitFinder;

struct CompareOptions {
  double threshold = 0.05;  ///< The least change that counts, as a fraction.
  bool fail_on_inconclusive = false;
  bool fail_on_missing = false;   ///< Missing and newly skipped cases fail the gate.
  std::vector<GateRule> rules{};  ///< Of those that match a case and name the same counter, the last holds.
  /// A case is slower, without a test, if every new sample is more than this times every base sample.
  std::optional<double> max_ratio = 3;
  std::shared_ptr<const LimitFinder> limits{};  ///< A file's tolerances, which `rules` override.
  /// For each case named PROGRAM/CASE, the name that its program gives it. Rules and limits apply by either.
  std::map<std::string, std::string> own_names{};

  std::string own_name(const std::string& name) const;
  bool matches(const CaseFilter& pattern, const std::string& name) const;
  /// Those that hold for that case, from `limits` and `rules`.
  std::vector<GateRule> rules_of(const std::string& name) const;
  /// The least change of that case's time that counts.
  double threshold_of(const std::string& name) const;
};

struct Comparison {
  CompareOptions options{};
  bool interleaved = false;  ///< Whether the samples are pairs from one run, or from two separate files.
  std::vector<ContextDifference> differences{};  ///< To be shown before anything else.
  std::vector<CaseComparison> cases{};           ///< In the order of the new results.
  std::vector<UntimedCase> newly_failed{};
  std::vector<UntimedCase> still_failed{};
  std::vector<ErrorGrowth> less_accurate{};
  std::vector<std::string> added{};    ///< Timed now, and not before.
  std::vector<std::string> missing{};  ///< Timed or failed before, and not mentioned now.
  std::vector<UntimedCase> newly_skipped{};
  std::vector<std::string> advice{};  ///< Sentences on what to do about inconclusive cases.
  /// If not empty, why this is only part of what was asked, in our own words. It then never passes.
  std::string partial{};
  std::vector<CounterComparison> counters{};
  std::vector<PlatformFinding> new_findings{};  ///< Those that the base did not have. To be shown first.
};

enum class GateOutcome : std::uint8_t { passed, failed, undecided };

std::string to_string(GateOutcome outcome);

/// What a gate does with the comparison: exit status 0, 1 or 2.
GateOutcome outcome(const Comparison& comparison);

/// How many cases' times are inconclusive.
std::size_t undecided_cases(const Comparison& comparison);

/// The outcome and its causes in a sentence or two, with no names from the files in it.
std::string headline(const Comparison& comparison);

/// Compares results that were recorded separately. Having nothing in common is an outcome, not an error.
/// The limit/ cases show how the machine moved even if `filter` leaves them out. Throws InputError if a rule
/// names a counter that no case has.
Comparison compare(const ResultFile& base, const ResultFile& next, const CompareOptions& options = {},
                   const CaseFilter& filter = CaseFilter(""));

}  // namespace wavebench
