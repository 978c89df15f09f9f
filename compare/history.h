// The lasting changes in a series of result files, and whether the newest is slower. docs/history.md gives
// the method.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compare/comparison.h"
#include "compare/timeline.h"

namespace wavebench {

struct HistoryOptions {
  double threshold = 0.05;              ///< The least slowdown that counts, as a fraction.
  std::optional<double> max_ratio = 3;  ///< A slowdown beyond this factor needs no measure of the noise.
  bool fail_on_step = false;            ///< A lasting slowdown fails too, however old it is.
};

/// A file of the history.
struct HistoryPlace {
  std::size_t index = 0;
  std::string file{};
  std::string commit{};
};

/// One case's move from one level to another.
struct LevelChange {
  std::string name{};
  HistoryPlace previous{};  ///< The last file at the old level.
  HistoryPlace first{};     ///< The first to leave it.
  HistoryPlace last{};      ///< The first at the new level. For a step, that is `first`.
  double before_seconds = 0;
  double after_seconds = 0;
  double ratio = 1;
  bool gated = true;  ///< False for limit/ cases and oversubscribed MPI times, which never fail.
  /// Whether it is a slowdown, and the case is still beyond the threshold of the level before it.
  bool remains = false;
  bool is_undone = false;  ///< Whether it is a slowdown, and the case's last level is not.
  std::vector<ContextDifference> differences{};  ///< Between `previous` and `last`.
  double latest_seconds = 0;                     ///< The case's last level.
  std::optional<double> stray_seconds{};         ///< The newest file's time, if it is clearly off that level.
  bool is_back =
      false;  ///< Whether it would remain, but the newest file alone is back at the level before it.
  std::string floor{};  ///< A limit/ case that moved the same way with it.

  bool is_drift() const { return first.index != last.index; }
  /// What is left of it, together with the case's later changes.
  double remaining_ratio() const { return latest_seconds / before_seconds; }
};

/// A case with times of zero, which have no ratio to any other and are left out.
struct ZeroTimes {
  std::string name{};
  std::size_t files = 0;
  bool is_in_newest = false;
};

struct History {
  HistoryOptions options{};
  std::size_t files = 0;
  HistoryPlace newest{};
  bool partial = false;                ///< Whether the newest file is of a run that stopped early.
  std::size_t judged = 0;              ///< How many of the newest file's cases have a past to be judged by.
  std::vector<LevelChange> changes{};  ///< Oldest first.
  /// Where the newest file is slower than the stable stretch before it. The largest come first.
  std::vector<LevelChange> slower{};
  /// Where it is slow, but earlier files had outliers like it, or the machine slowed as much.
  std::vector<LevelChange> suspects{};
  std::vector<std::string> undecided{};  ///< In the newest file, but too few others.
  std::vector<std::string>
      missing{};  ///< Timed in the file before the newest, and neither timed nor failed now.
  std::vector<UntimedCase> failed{};  ///< In the newest file.
  std::vector<ZeroTimes> zeros{};
  std::string order_doubt{};            ///< Why the files may not be oldest first, or "".
  std::vector<std::string> platform{};  ///< The newest file's changed MPI library and new findings.

  /// The gated slowdowns that remain, the one that leaves the most first.
  std::vector<const LevelChange*> lasting_slowdowns() const;
  /// Whether the exit status is 1.
  bool fails() const { return !slower.empty() || (options.fail_on_step && !lasting_slowdowns().empty()); }
};

/// `timeline` must have a file.
History analyse_history(const Timeline& timeline, const HistoryOptions& options = {});

}  // namespace wavebench
