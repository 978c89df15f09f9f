#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace wavebench {

/// Chooses cases as Google Benchmark does: by a POSIX extended regular expression found anywhere in the name.
/// A leading '-' inverts the choice. "" and "all" choose every case.
class CaseFilter {
 public:
  /// Throws InputError if the pattern is not a regular expression, or is too large.
  explicit CaseFilter(const std::string& pattern);

  bool matches(const std::string& name) const;
  const std::string& text() const { return text_; }

 private:
  class Regex;
  std::shared_ptr<const Regex> regex_;
  bool inverted_;
  std::string text_;
};

/// Finds which of thousands of filters match a name, without trying each.
class CaseFilterSet {
 public:
  CaseFilterSet() = default;
  explicit CaseFilterSet(std::vector<CaseFilter> filters);

  /// Their indices, in rising order.
  std::vector<std::size_t> matching(const std::string& name) const;

 private:
  std::vector<CaseFilter> filters_;
  /// For each batch of filters, one that matches if any of them does, where that can be written.
  std::vector<std::optional<CaseFilter>> unions_;
};

/// A filter for just that name, here and in Google Benchmark.
std::string exact_pattern(const std::string& name);

}  // namespace wavebench
