// The results that a report is about, reduced to one record for each case.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "report/report.h"
#include "results/case_id.h"
#include "results/case_summary.h"
#include "results/device_shares.h"
#include "results/groups.h"

namespace wavebench::page {

inline constexpr const char* implausible_note = "far below the floor";

using Spreads = std::map<std::string, Range, std::less<>>;

struct Case : CaseSummary {
  Case() = default;
  Case(CaseSummary summary, const ResultFile& results, Spreads spreads);

  std::optional<double> counter(const std::string& key) const { return find_in(counters, key); }
  /// A counter's median and range over the samples.
  std::optional<Range> spread(const std::string& key) const { return find_in(spreads_, key); }
  std::string label(const std::string& key) const { return find_in(labels, key).value_or(""); }

  Range time() const { return {median_seconds, min_seconds, max_seconds}; }
  /// Items a second, or else bytes a second.
  std::optional<Range> rate() const;
  std::string rate_unit() const;
  bool is_oversubscribed() const { return label("oversubscribed") == "true"; }
  bool proves_little() const { return label("proves_little") == "true"; }
  /// Whether the time is too short for the work to have been done.
  bool is_implausible() const { return is_checked && is_far_below_floor(); }
  /// Whether one launch took many times as long as another.
  bool has_stalled() const { return min_seconds > 0 && max_seconds > stall_ratio * min_seconds; }
  /// The other engine whose kernel did all of the work, or "".
  std::string lender() const;
  /// "ran gpu-tiered", or "" if the engine did its own work.
  std::string ran_note() const { return label("ran").empty() ? "" : "ran " + label("ran"); }
  /// All that qualifies its time, for small print after its name.
  std::string notes() const;

  CaseId id;
  bool is_on_gpu = false;   ///< Whether its subject is a GPU engine.
  bool is_checked = false;  ///< False for another tool's case, whose name means nothing to us.

 private:
  Spreads spreads_;
};

using Cases = std::vector<const Case*>;

struct Run {
  /// A case that several files have is taken from the last, unless one of them saw it fail.
  explicit Run(std::span<const Source> sources);

  /// Whether it is a case of a GPU engine with settings of the user's choice.
  bool is_tuned(const CaseId& id) const { return gpu_engines.contains(id.subject) && !id.tuning().empty(); }

  /// Our own timed cases of that kind, but for the tuned ones.
  Cases of_kind(const std::string& kind) const;

  /// For a case of a GPU engine.
  DeviceShares shares_of(const Case& item) const;

  /// The timed cases of which that is true.
  Cases where(const std::function<bool(const Case&)>& holds) const;

  Context context;
  std::set<std::string> gpu_engines;
  bool is_ours = false;     ///< Whether wavebench wrote any of the files.
  bool is_partial = false;  ///< Whether any of them is of a run that was interrupted.
  Groups<Case> cases;
  std::vector<UntimedCase> failed;
  std::vector<UntimedCase> skipped;
  Groups<std::string> findings;
  std::vector<const Survey*> surveys;  ///< They stay in the sources, since they can be large.
};

}  // namespace wavebench::page
