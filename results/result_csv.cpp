#include "results/result_csv.h"

#include <set>

#include "core/error.h"
#include "results/case_summary.h"
#include "results/csv_table.h"

namespace wavebench {
namespace {

// The most that Excel opens.
constexpr std::size_t most_csv_columns = 16384;

// A counter such as `min_seconds` must not be taken for one of the fixed columns.
CsvRow csv_headings(const std::set<std::string>& counters, const std::set<std::string>& labels) {
  std::vector<std::string> names{"name",
                                 "status",
                                 "reason",
                                 "file",
                                 "commit",
                                 "date",
                                 "partial",
                                 "sample_count",
                                 "time_seconds",
                                 "fastest_seconds",
                                 "slowest_seconds",
                                 "cpu_time_seconds",
                                 "floor_ratio"};
  std::set<std::string> taken(names.begin(), names.end());
  const auto add = [&](const std::string& prefix, std::string name) {
    while (!taken.insert(name).second) name.insert(0, prefix);
    names.push_back(name);
  };
  for (const std::string& counter : counters) add("counter:", counter);
  for (const std::string& label : labels) add("label:", "label:" + label);
  if (names.size() > most_csv_columns) {
    throw InputError("the files have " + std::to_string(counters.size() + labels.size()) +
                     " different counters and labels, which are too many columns for a CSV file");
  }
  return {names.begin(), names.end()};
}

}  // namespace

std::string results_csv(const std::vector<CsvSource>& sources) {
  std::set<std::string> counters;
  std::set<std::string> labels;
  for (const CsvSource& source : sources) {
    for (const Entry& entry : source.results->benchmarks) {
      for (const auto& counter : entry.counters) counters.insert(counter.first);
      for (const auto& label : entry.labels) labels.insert(label.first);
    }
  }
  std::vector<CsvRow> rows{csv_headings(counters, labels)};
  for (const CsvSource& source : sources) {
    const ResultFile& results = *source.results;
    const auto add_row = [&](const std::string& name, const char* status,
                             const std::string& reason) -> CsvRow& {
      return rows.emplace_back(CsvRow{name, status, reason, source.file, source.commit,
                                      context_text(results.context, "date"), results.is_partial()});
    };
    for (const CaseSummary& item : summarise(results)) {
      CsvRow& row = add_row(item.name, "timed", "");
      row.insert(row.end(), {item.samples, item.median_seconds, item.min_seconds, item.max_seconds,
                             item.cpu_seconds > 0 ? item.cpu_seconds : CsvCell(), item.floor_ratio});
      for (const std::string& counter : counters) row.emplace_back(find_in(item.counters, counter));
      for (const std::string& label : labels) row.emplace_back(find_in(item.labels, label));
    }
    for (const auto& [name, reason] : results.failed) add_row(name, "failed", reason);
    for (const auto& [name, reason] : results.skipped) add_row(name, "skipped", reason);
  }
  return csv_table(rows);
}

}  // namespace wavebench
