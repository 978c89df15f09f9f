#include "validate/conformance_text.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace wavebench {
namespace {

// One fault usually fails most cases. A validation file has them all.
constexpr std::size_t failures_shown = 3;

std::string ratio_text(const ConformanceResult& result) {
  if (result.verdict() == Verdict::skipped) return "-";
  std::ostringstream text;
  text << std::setprecision(3) << result.error_ratio;
  return text.str();
}

}  // namespace

std::vector<std::vector<std::string>> conformance_table(std::span<const ConformanceResult> results) {
  std::vector<std::vector<std::string>> rows{
      {"engine", "passed", "failed", "skipped", "error ratio", "verdict"}};
  for (const ConformanceResult& result : results) {
    rows.push_back({result.name(), std::to_string(result.passed), std::to_string(result.failed.size()),
                    std::to_string(result.skipped.size() + result.left_out.size()), ratio_text(result),
                    std::string(to_string(result.verdict()))});
  }
  return rows;
}

std::string conformance_reasons(const ConformanceResult& result,
                                const std::function<std::string(const CaseNote&)>& repeat) {
  std::ostringstream out;
  if (!result.skipped.empty()) {
    out << '\n' << result.name() << " skipped: " << result.skipped.front().reason << '\n';
  }
  if (!result.left_out.empty() && result.skipped.empty()) {
    const CaseNote& first = result.left_out.front();
    out << '\n' << result.name() << " skipped " << first.name << ": " << first.reason << '\n';
  }
  // Beside a pass that its own code has earned, this goes without saying.
  if (!result.delegated.empty() && result.verdict() != Verdict::passed) {
    out << '\n'
        << result.name() << ": in " << result.delegated.size() << " of its " << result.passed
        << " passed cases, " << result.delegated.front().reason << '\n';
  }
  if (result.failed.empty()) return out.str();
  out << '\n' << result.name() << " FAILED:\n";
  const std::size_t shown = std::min(failures_shown, result.failed.size());
  // The first cases are too short to show a cause, and a period needs several tiles.
  std::vector<CaseNote> shown_first = result.failed;
  std::ranges::stable_partition(shown_first, &CaseNote::has_cause);
  std::ranges::stable_partition(shown_first, &CaseNote::shows_period);
  for (const CaseNote& failure : std::span(shown_first).first(shown)) {
    out << "  " << failure.name << ": " << failure.reason << '\n';
  }
  if (result.failed.size() > shown) out << "  and " << result.failed.size() - shown << " more\n";
  out << "  To repeat the first: " << repeat(shown_first[0]) << '\n';
  return out.str();
}

}  // namespace wavebench
