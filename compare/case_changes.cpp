#include "compare/case_changes.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace wavebench {
namespace {

// Rounding errors vary severalfold with the order of a sum, and far below the limit nobody minds them.
constexpr double error_growth = 10 * (1 - 1e-9);
constexpr double error_worth_minding = 0.1;

// `library_build_type` is all that a plain Google Benchmark file says of the build.
constexpr std::array fields_that_bear_on_speed{
    "cpu",   "host_name", "num_cpus",   "vector_target",      "threads",  "thread_binding", "ranks",
    "nodes", "gpu",       "build_type", "library_build_type", "compiler", "compiler_flags"};

enum class State { absent, timed, failed, skipped };

class Cases {
 public:
  explicit Cases(const ResultFile& results) {
    for (const Entry& entry : results.benchmarks) {
      Record& record = add(entry.name, State::timed);
      if (const auto error = entry.counters.find("error_ratio"); error != entry.counters.end()) {
        record.error_ratio = std::max(record.error_ratio.value_or(0), error->second);
      }
    }
    for (const UntimedCase& item : results.failed) add(item.name, State::failed);
    for (const UntimedCase& item : results.skipped) add(item.name, State::skipped);
  }

  const std::vector<std::string_view>& names() const { return names_; }
  State state(std::string_view name) const { return record(name).state; }
  std::optional<double> worst_error_ratio(std::string_view name) const { return record(name).error_ratio; }

 private:
  struct Record {
    State state = State::absent;
    std::optional<double> error_ratio{};
  };

  Record& add(std::string_view name, State state) {
    const auto [place, is_new] = records_.try_emplace(name, Record{state});
    if (is_new) names_.push_back(name);
    return place->second;
  }

  Record record(std::string_view name) const {
    const auto found = records_.find(name);
    return found == records_.end() ? Record{} : found->second;
  }

  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, Record> records_;
};

bool was_run(State state) { return state == State::timed || state == State::failed; }

std::vector<ContextDifference> differences(const Context& base, const Context& next) {
  std::vector<ContextDifference> found;
  for (const char* field : fields_that_bear_on_speed) {
    const ContextDifference pair{field, context_text(base, field), context_text(next, field)};
    if (base.contains(field) && next.contains(field) && pair.base_value != pair.new_value)
      found.push_back(pair);
  }
  return found;
}

}  // namespace

Comparison list_changes(const ResultFile& base, const ResultFile& next, const CompareOptions& options) {
  Comparison changes{.options = options, .differences = differences(base.context, next.context)};
  const Cases before(base);
  const Cases now(next);
  for (const UntimedCase& item : next.failed) {
    (before.state(item.name) == State::failed ? changes.still_failed : changes.newly_failed).push_back(item);
  }
  for (const UntimedCase& item : next.skipped) {
    if (was_run(before.state(item.name))) changes.newly_skipped.push_back(item);
  }
  for (const std::string_view name : before.names()) {
    if (was_run(before.state(name)) && now.state(name) == State::absent) changes.missing.emplace_back(name);
  }
  for (const std::string_view name : now.names()) {
    if (now.state(name) == State::timed && before.state(name) != State::timed)
      changes.added.emplace_back(name);
    const std::optional<double> old_error = before.worst_error_ratio(name);
    const double error = now.worst_error_ratio(name).value_or(0);
    if (old_error && error > error_worth_minding && error >= error_growth * *old_error) {
      changes.less_accurate.push_back({std::string(name), *old_error, error});
    }
  }
  return changes;
}

}  // namespace wavebench
