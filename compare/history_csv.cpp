#include "compare/history_output.h"
#include "results/csv_table.h"

namespace wavebench {

std::string history_csv(const History& history) {
  std::vector<CsvRow> rows{{"name", "kind", "note", "commit", "ratio", "before_seconds", "after_seconds",
                            "file", "index", "previous_commit", "end_commit", "remains", "gated"}};
  const auto add = [&](const LevelChange& change, const char* kind) {
    rows.push_back({change.name, kind, describe_notes(history, change), change.first.commit, change.ratio,
                    change.before_seconds, change.after_seconds, change.first.file, change.first.index,
                    change.previous.commit, change.last.commit, change.remains, change.gated});
  };
  for (const std::string& warning : history_warnings(history)) rows.push_back({"", "warning", warning});
  for (const LevelChange& change : history.changes) add(change, change.is_drift() ? "drift" : "step");
  for (const LevelChange& change : history.slower) add(change, "slower");
  for (const LevelChange& change : history.suspects) add(change, "suspect");
  for (const auto& [name, reason] : history.failed) rows.push_back({name, "failed", reason});
  for (const std::string& name : history.missing) rows.push_back({name, "missing"});
  for (const std::string& name : history.undecided) rows.push_back({name, "undecided"});
  for (const ZeroTimes& item : history.zeros) rows.push_back({item.name, "zero", describe_zeros(item)});
  return csv_table(rows);
}

}  // namespace wavebench
