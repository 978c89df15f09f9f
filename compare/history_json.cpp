#include <nlohmann/json.hpp>

#include "compare/history_output.h"

namespace wavebench {
namespace {

using HistoryJson = nlohmann::ordered_json;

constexpr int history_schema = 1;

HistoryJson changes_json(const std::vector<LevelChange>& changes) {
  HistoryJson list = HistoryJson::array();
  for (const LevelChange& change : changes) {
    HistoryJson differences = HistoryJson::array();
    for (const ContextDifference& item : change.differences)
      differences.push_back({{"field", item.field}, {"before", item.base_value}, {"after", item.new_value}});
    list.push_back({{"name", change.name},
                    {"commit", change.first.commit},
                    {"ratio", change.ratio},
                    {"kind", change.is_drift() ? "drift" : "step"},
                    {"file", change.first.file},
                    {"index", change.first.index},
                    {"previous_commit", change.previous.commit},
                    {"end_commit", change.last.commit},
                    {"end_index", change.last.index},
                    {"before_seconds", change.before_seconds},
                    {"after_seconds", change.after_seconds},
                    {"latest_seconds", change.latest_seconds},
                    {"remains", change.remains},
                    {"gated", change.gated},
                    {"differences", differences}});
  }
  return list;
}

}  // namespace

std::string history_json(const History& history) {
  HistoryJson failed = HistoryJson::array();
  for (const auto& [name, reason] : history.failed) failed.push_back({{"name", name}, {"reason", reason}});
  HistoryJson zeros = HistoryJson::array();
  for (const ZeroTimes& item : history.zeros)
    zeros.push_back({{"name", item.name}, {"files", item.files}, {"in_newest", item.is_in_newest}});
  const char* otherwise = history.judged > 0 ? "passed" : "undecided";
  const HistoryJson json{{"wavebench_history_schema", history_schema},
                         {"outcome", history.fails() ? "failed" : otherwise},
                         {"headline", headline(history)},
                         {"warnings", history_warnings(history)},
                         {"threshold", history.options.threshold},
                         {"files", history.files},
                         {"newest_commit", history.newest.commit},
                         {"newest_file", history.newest.file},
                         {"partial", history.partial},
                         {"judged", history.judged},
                         {"changes", changes_json(history.changes)},
                         {"slower", changes_json(history.slower)},
                         {"suspects", changes_json(history.suspects)},
                         {"undecided", history.undecided},
                         {"missing", history.missing},
                         {"failed", failed},
                         {"zeros", zeros}};
  return json.dump(1, ' ', true, HistoryJson::error_handler_t::replace) + "\n";
}

}  // namespace wavebench
