// One build in a paired trial, and what its launches have shown.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compare/paired_trial.h"

namespace wavebench {

struct LaunchTime {
  double seconds = 0;
  bool is_throttled = false;
};

class TrialSide {
 public:
  explicit TrialSide(const Contender& contender)
      : contender_(contender), untimed_{.failed = contender.failed} {}

  /// Launches a case alone, and records it.
  void launch(const std::string& name) { record(name, contender_.launch(name, {})); }
  /// The case's time in a launch, unless it failed or was skipped.
  std::optional<LaunchTime> record(const std::string& name, ResultFile launched);
  void forget(const std::string& name);

  const Contender& contender() const { return contender_; }
  const std::vector<std::string>& cases() const { return contender_.cases; }
  /// The counters of every launch.
  const std::vector<Entry>& counted() const { return counted_; }
  bool has_time(const std::string& name) const { return entries_.contains(name); }
  bool oversubscribed(const std::string& name) const;
  /// With the least accurate entry of each case.
  ResultFile results() const;

 private:
  const Contender& contender_;
  ResultFile untimed_;
  std::map<std::string, Entry> entries_;
  std::vector<Entry> counted_;
  std::int64_t launches_ = 0;
};

}  // namespace wavebench
