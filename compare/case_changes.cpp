// list_changes(): what differs between two sets of results, apart from their times.
#include <algorithm>
#include <array>

#include "compare/verdict_rule.h"
#include "results/case_summary.h"
#include "results/groups.h"
#include "results/job_fields.h"

namespace wavebench {
namespace {

// Rounding errors vary severalfold with the order of a sum, and far below the limit nobody minds them.
constexpr double error_growth = 10 * (1 - 1e-9);
constexpr double error_worth_minding = 0.1;

// `library_build_type` is all that a plain Google Benchmark file says of the build.
constexpr std::array fields_that_bear_on_speed{"mpi_library",    "cpu",
                                               "host_name",      "num_cpus",
                                               "vector_target",  "threads",
                                               "thread_binding", "ranks",
                                               "nodes",          "gpu",
                                               "build_type",     "library_build_type",
                                               "compiler",       "compiler_flags",
                                               "mpi_launcher",   "mpi_mapping",
                                               "mpi_binding"};

enum class State { absent, timed, failed, skipped };

struct Record {
  State state = State::absent;
  std::optional<double> worst_error_ratio{};
};

Groups<Record> records_of(const ResultFile& results) {
  Groups<Record> records;
  const auto add = [&records](const std::string& name, State state) -> Record& {
    Record& record = records[name];
    if (record.state == State::absent) record.state = state;
    return record;
  };
  for (const Entry& entry : results.benchmarks) {
    std::optional<double>& worst = add(entry.name, State::timed).worst_error_ratio;
    if (const auto error = find_in(entry.counters, "error_ratio"))
      worst = std::max(worst.value_or(0), *error);
  }
  for (const UntimedCase& item : results.failed) add(item.name, State::failed);
  for (const UntimedCase& item : results.skipped) add(item.name, State::skipped);
  return records;
}

bool was_run(State state) { return state == State::timed || state == State::failed; }

std::vector<ContextDifference> differences(const Context& base, const Context& next) {
  std::vector<ContextDifference> found;
  for (const char* field : fields_that_bear_on_speed) {
    const ContextDifference pair{field, context_text(base, field), context_text(next, field)};
    if (base.contains(field) && next.contains(field) && pair.base_value != pair.new_value)
      found.push_back(pair);
  }
  if (!records_job(base) || !records_job(next)) return found;
  Context variables = tuning_fields(base);
  variables.merge(tuning_fields(next));
  for (const auto& [field, either] : variables) {
    const auto value = [&key = field](const Context& context) {
      return context.contains(key) ? context_text(context, key) : "unset";
    };
    if (value(base) != value(next)) found.push_back({field, value(base), value(next)});
  }
  return found;
}

}  // namespace

Comparison list_changes(const ResultFile& base, const ResultFile& next, const CompareOptions& options) {
  Comparison changes{.options = options, .differences = differences(base.context, next.context)};
  for (const PlatformFinding& item : next.findings) {
    if (std::ranges::count(base.findings, item.name, &PlatformFinding::name) == 0)
      changes.new_findings.push_back(item);
  }
  // Looking up a case that a side lacks gives a record that says so.
  Groups<Record> before = records_of(base);
  const Groups<Record> now = records_of(next);
  for (const UntimedCase& item : next.failed) {
    (before[item.name].state == State::failed ? changes.still_failed : changes.newly_failed).push_back(item);
  }
  for (const UntimedCase& item : next.skipped) {
    if (was_run(before[item.name].state)) changes.newly_skipped.push_back(item);
  }
  for (const auto& [name, record] : before) {
    if (was_run(record.state) && now.find(name) == nullptr) changes.missing.push_back(name);
  }
  for (const auto& [name, record] : now) {
    if (record.state == State::timed && before[name].state != State::timed) changes.added.push_back(name);
    const std::optional<double> old_error = before[name].worst_error_ratio;
    const double error = record.worst_error_ratio.value_or(0);
    if (old_error && error > error_worth_minding && error >= error_growth * *old_error) {
      changes.less_accurate.push_back({name, *old_error, error});
    }
  }
  return changes;
}

}  // namespace wavebench
