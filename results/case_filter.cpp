// The C library's matcher cannot be bounded: (a?|b?){30}(c*)* takes it minutes. RE2's time is linear.
#include "results/case_filter.h"

#include <re2/re2.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

// Room for a thousand exact names.
constexpr std::size_t most_bytes = 65536;
constexpr int most_groups = 2000;
// Counts are written out, and a match can take a step for each of these and each character.
constexpr int most_instructions = 2 * most_bytes;
// Room to remember the states of the largest filter, without which every name pays for all of it.
constexpr std::int64_t matcher_bytes = std::int64_t{64} << 20;

RE2::Options posix_options() {
  RE2::Options options(RE2::Latin1);
  options.set_posix_syntax(true);
  options.set_one_line(true);
  options.set_perl_classes(true);
  options.set_word_boundary(true);
  options.set_max_mem(matcher_bytes);
  options.set_log_errors(false);
  return options;
}

[[noreturn]] void refuse(const std::string& pattern, const std::string& fault) {
  constexpr std::size_t most_quoted = 80;
  throw InputError("the pattern " + quote(pattern.substr(0, most_quoted)) +
                   (pattern.size() > most_quoted ? "... " : " ") + fault);
}

// A name meets every union and then the filters of one batch, which is least for 10,000 filters at this size.
constexpr std::size_t filter_batch = 100;

std::optional<CaseFilter> union_of(std::span<const CaseFilter> filters) {
  std::vector<std::string> patterns;
  for (const CaseFilter& filter : filters) {
    if (filter.text().starts_with('-') || filter.text() == "all") return std::nullopt;
    patterns.push_back(filter.text());
  }
  try {
    return CaseFilter(join(patterns, "|"));
  } catch (const InputError&) {
    return std::nullopt;  // Too large together.
  }
}

}  // namespace

class CaseFilter::Regex : public RE2 {
 public:
  using RE2::RE2;
};

CaseFilter::CaseFilter(const std::string& pattern) : inverted_(pattern.starts_with('-')), text_(pattern) {
  if (pattern.size() > most_bytes)
    refuse(pattern, "is too long: the limit is " + std::to_string(most_bytes) + " bytes");
  regex_ = std::make_shared<const Regex>(pattern == "all" ? "" : pattern.substr(inverted_ ? 1 : 0),
                                         posix_options());
  if (regex_->error_code() == RE2::ErrorRepeatSize) {
    refuse(pattern, "has a bad count: those inside one another may multiply to 1000 at most");
  }
  if (!regex_->ok())
    refuse(pattern, "is not a regular expression: " + regex_->error().substr(0, regex_->error().find(':')));
  if (regex_->ProgramSize() > most_instructions) refuse(pattern, "is too large with its counts written out");
  if (regex_->NumberOfCapturingGroups() > most_groups) {
    refuse(pattern, "has too many brackets: the limit is " + std::to_string(most_groups) + " pairs");
  }
}

bool CaseFilter::matches(const std::string& name) const {
  return RE2::PartialMatch(name, *regex_) != inverted_;
}

CaseFilterSet::CaseFilterSet(std::vector<CaseFilter> filters) : filters_(std::move(filters)) {
  for (std::size_t first = 0; first < filters_.size(); first += filter_batch)
    unions_.push_back(
        union_of(std::span(filters_).subspan(first, std::min(filter_batch, filters_.size() - first))));
}

std::vector<std::size_t> CaseFilterSet::matching(const std::string& name) const {
  std::vector<std::size_t> indices;
  for (std::size_t first = 0; first < filters_.size(); first += filter_batch) {
    if (const auto& any = unions_[first / filter_batch]; any && !any->matches(name)) continue;
    for (std::size_t i = first; i < std::min(first + filter_batch, filters_.size()); ++i) {
      if (filters_[i].matches(name)) indices.push_back(i);
    }
  }
  return indices;
}

// Not every library accepts a backslash before a bracket.
std::string exact_pattern(const std::string& name) {
  std::string pattern = "^";
  for (const char c : name) {
    if (c == '^' || c == '\\') pattern += '\\';
    pattern += std::string_view(".[()*+?{}|$").find(c) == std::string_view::npos ? std::string{c}
                                                                                 : std::string{'[', c, ']'};
  }
  return pattern + "$";
}

}  // namespace wavebench
