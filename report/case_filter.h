#pragma once

#include <string>

#include "report/linear_regex.h"

namespace wavebench {

/// Chooses cases as Google Benchmark does: by a POSIX extended regular expression found anywhere in the name.
/// A leading '-' inverts the choice. "" and "all" choose every case.
class CaseFilter {
 public:
  /// Throws InputError if the pattern is not a regular expression, or is past the limits of LinearRegex.
  explicit CaseFilter(const std::string& pattern);

  bool matches(const std::string& name) const { return regex_.found_in(name) != inverted_; }

 private:
  bool inverted_;
  LinearRegex regex_;
};

}  // namespace wavebench
