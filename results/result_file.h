// What a result file holds. docs/result-format.md describes each field.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "results/survey.h"

namespace wavebench {

/// The `wavebench_schema` that this build writes, and the newest that it reads.
inline constexpr int result_schema = 1;

using ContextValue = std::variant<bool, std::int64_t, double, std::string>;
/// The machine and the build behind a file's times.
using Context = std::map<std::string, ContextValue, std::less<>>;
using Counters = std::map<std::string, double, std::less<>>;
using Labels = std::map<std::string, std::string, std::less<>>;

/// What a file keeps of samples that it does not list, beside their mean.
struct SampleSummary {
  std::int64_t count = 0;
  double deviation_seconds = 0;   ///< The standard deviation of one sample.
  Counters counter_deviations{};  ///< Those of the counters, where the file has them.

  friend bool operator==(const SampleSummary&, const SampleSummary&) = default;
};

/// One checked time: one case in one launch of its program.
struct Entry {
  std::string name;
  std::int64_t launch = 0;
  std::int64_t repetition = 0;  ///< Within the launch.
  std::int64_t iterations = 1;
  double real_seconds = 0;  ///< Of one iteration.
  double cpu_seconds = 0;   ///< Of one iteration, summed over the process's threads.
  Counters counters{};      ///< `items_per_second`, `error_ratio` and whatever else the case reports.
  Labels labels{};
  /// Set when the entry stands for several samples. `real_seconds` is then their mean.
  std::optional<SampleSummary> summary{};

  friend bool operator==(const Entry&, const Entry&) = default;
};

/// A case without a time.
struct UntimedCase {
  std::string name;
  std::string reason;

  friend bool operator==(const UntimedCase&, const UntimedCase&) = default;
};

/// A fault or a limit of the platform's own libraries, which wavebench works round.
struct PlatformFinding {
  std::string name;
  std::string detail;

  friend bool operator==(const PlatformFinding&, const PlatformFinding&) = default;
};

struct ResultFile {
  Context context{};
  std::vector<Entry> benchmarks{};
  std::vector<UntimedCase> failed{};
  std::vector<UntimedCase> skipped{};
  std::vector<PlatformFinding> findings{};
  /// Which of the engines that the cases name run on a GPU.
  std::set<std::string> gpu_engines{};
  std::vector<Survey> surveys{};  ///< Of the cases that compare a job's links and ranks.

  /// Records a case's first failure and withdraws its times: code that was wrong once has no valid time.
  void fail(const std::string& name, const std::string& reason);
  /// Records a skip, unless the case already has a time or a reason.
  void skip(const std::string& name, const std::string& reason);
  /// Adds what `other` holds, its entries as launch number `launch`. Context fields already here stay,
  /// except that the most `ranks` and `nodes` win, with their hosts and binding, and any `gpu` wins over
  /// "none". A finding is kept once, and so is a survey, as add_survey() combines it.
  void merge(const ResultFile& other, std::int64_t launch);

  /// Whether the run stopped before it had done all that was asked: the context field `partial`.
  bool is_partial() const;
  bool has_time(std::string_view name) const;
  /// Whether the case is listed as failed or skipped.
  bool has_reason(std::string_view name) const;

  friend bool operator==(const ResultFile&, const ResultFile&) = default;
};

/// A context field as text, or "" if there is none.
std::string context_text(const Context& context, std::string_view key);

}  // namespace wavebench
