#pragma once

#include <memory>
#include <string>

namespace wavebench {

/// Chooses cases as Google Benchmark does: by a POSIX extended regular expression found anywhere in the name.
/// A leading '-' inverts the choice. "" and "all" choose every case.
class CaseFilter {
 public:
  /// Throws InputError if the pattern is not a regular expression, or is too large.
  explicit CaseFilter(const std::string& pattern);

  bool matches(const std::string& name) const;

 private:
  class Regex;
  std::shared_ptr<const Regex> regex_;
  bool inverted_;
};

/// A filter for just that name, here and in Google Benchmark.
std::string exact_pattern(const std::string& name);

}  // namespace wavebench
