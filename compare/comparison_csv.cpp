#include "compare/comparison_output.h"
#include "compare/comparison_wording.h"
#include "results/csv_table.h"

namespace wavebench {

std::string comparison_csv(const Comparison& comparison) {
  std::vector<CsvRow> rows{{"name", "verdict", "reason", "base_seconds", "new_seconds", "ratio", "ratio_low",
                            "ratio_high", "p_value", "base_samples", "new_samples"}};
  for (const std::string& line : platform_changes(comparison))
    rows.push_back({"(the platform)", "differs", line});
  for (const CaseComparison& item : comparison.cases) {
    rows.push_back({item.name, to_string(item.verdict), describe_doubts(item), item.base_seconds,
                    item.new_seconds, item.ratio, item.interval ? item.interval->low : CsvCell(),
                    item.interval ? item.interval->high : CsvCell(), item.p_value, item.base_samples,
                    item.new_samples});
  }
  for (const CounterComparison& item : comparison.counters)
    rows.push_back({item.name, "counter " + to_string(item.verdict), describe(item)});
  for (const auto& item : comparison.less_accurate)
    rows.push_back({item.name, "less accurate", describe(item)});
  for (const auto& [name, reason] : comparison.newly_failed) rows.push_back({name, "newly failed", reason});
  for (const auto& [name, reason] : comparison.still_failed) rows.push_back({name, "still failed", reason});
  for (const auto& [name, reason] : comparison.newly_skipped) rows.push_back({name, "newly skipped", reason});
  for (const std::string& name : comparison.missing) rows.push_back({name, "missing"});
  for (const std::string& name : comparison.added) rows.push_back({name, "added"});
  return csv_table(rows);
}

}  // namespace wavebench
