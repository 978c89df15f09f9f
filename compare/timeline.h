// What a history needs of its result files: each case's time in each, and where each file came from.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "results/case_filter.h"
#include "results/result_file.h"

namespace wavebench {

/// One case in one file.
struct Reading {
  std::size_t file = 0;
  double seconds = 0;  ///< The median of the samples. Always above zero.
  double fastest = 0;
  double slowest = 0;
  double deviation = 0;  ///< Of one sample, as a fraction. 0 if there are too few to tell.
};

struct CaseTimeline {
  std::vector<Reading> readings{};   ///< Oldest first.
  bool gated = true;                 ///< False for limit/ cases and oversubscribed MPI times.
  std::vector<std::size_t> zeros{};  ///< The files in which its time is zero.
};

struct TimelineFile {
  std::string name{};
  std::string commit{};  ///< The file's name, if it records none.
  ResultFile rest{};     ///< The context, the findings, and the failed cases that the filter chose.
};

struct Timeline {
  std::vector<TimelineFile> files{};  ///< Oldest first.
  std::map<std::string, CaseTimeline> cases{};
  bool by_date = false;  ///< Whether the files were sorted by their dates.

  /// Adds a file as the newest.
  void add(const std::string& name, const ResultFile& results, const CaseFilter& filter = CaseFilter(""));
};

/// A sentence that says why the files may not be oldest first, and names the one taken as the newest. Or "".
std::string order_doubt(const Timeline& timeline);

/// Reads the files on all processors, and never holds more than a few of them whole. Throws InputError for
/// the first that cannot be read or, with `by_date`, has no date.
Timeline read_timeline(const std::vector<std::string>& paths, const CaseFilter& filter, bool by_date);

}  // namespace wavebench
