#include "report/case_filter.h"

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

LinearRegex compile(const std::string& pattern, bool inverted) {
  try {
    return LinearRegex(pattern == "all" ? "" : pattern.substr(inverted ? 1 : 0));
  } catch (const InputError& error) {
    constexpr std::size_t most_quoted = 80;
    throw InputError("the filter " + quote(pattern.substr(0, most_quoted)) +
                     (pattern.size() > most_quoted ? "... " : " ") + error.what());
  }
}

}  // namespace

CaseFilter::CaseFilter(const std::string& pattern)
    : inverted_(pattern.starts_with('-')), regex_(compile(pattern, inverted_)) {}

}  // namespace wavebench
