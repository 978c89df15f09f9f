// The C library's matcher cannot be bounded: (a?|b?){30}(c*)* takes it minutes. RE2's time is linear.
#include "results/case_filter.h"

#include <re2/re2.h>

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
  throw InputError("the filter " + quote(pattern.substr(0, most_quoted)) +
                   (pattern.size() > most_quoted ? "... " : " ") + fault);
}

}  // namespace

class CaseFilter::Regex : public RE2 {
 public:
  using RE2::RE2;
};

CaseFilter::CaseFilter(const std::string& pattern) : inverted_(pattern.starts_with('-')) {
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
