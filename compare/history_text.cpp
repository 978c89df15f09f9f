// A history for people: in a terminal, and as Markdown.
#include <algorithm>

#include "compare/file_origin.h"
#include "compare/history_output.h"
#include "compare/titled_list.h"
#include "compare/verdict_rule.h"
#include "core/text.h"
#include "core/wording.h"
#include "results/markup_text.h"
#include "results/terminal_table.h"

namespace wavebench {
namespace {

TitledList change_list(const History& history, const std::string& title,
                       const std::vector<LevelChange>& changes) {
  return {title, texts_of(changes, [&](const LevelChange& change) {
            return with_note(describe_briefly(change) + ", " + format_seconds(change.before_seconds) +
                                 " to " + format_seconds(change.after_seconds),
                             describe_notes(history, change));
          })};
}

// The least important comes first. The changes are reversed if the list may be cut.
std::vector<TitledList> history_lists(const History& history, bool newest_first) {
  std::vector<LevelChange> changes = history.changes;
  if (newest_first) std::ranges::reverse(changes);
  return {
      {"Too few files to judge", history.undecided},
      {"Missing from the newest file", history.missing},
      {"Failed in the newest file", with_reasons(history.failed)},
      change_list(history, "Slow in the newest file, but like earlier outliers or the machine",
                  history.suspects),
      change_list(history, "Lasting changes", changes),
      change_list(history, "Slower in the newest file than in the stable stretch before it", history.slower)};
}

std::string and_others(std::size_t count) {
  return count > 1 ? ", and " + std::to_string(count - 1) + " more" : "";
}

std::string with_doubts(const History& history, const LevelChange& change) {
  return with_note(describe_briefly(change), describe_notes(history, change));
}

std::string outcome_of(const History& history) {
  std::vector<const LevelChange*> lasting = history.lasting_slowdowns();
  std::erase_if(lasting, [&](const LevelChange* change) {
    return std::ranges::any_of(history.slower, [&](const LevelChange& item) {
      return item.name == change->name && item.first.index <= change->first.index;
    });
  });
  const std::string older =
      lasting.empty() ? "" : with_doubts(history, *lasting.front()) + and_others(lasting.size()) + ".";
  if (!history.slower.empty()) {
    return "Failed: the newest file is slower. " + with_doubts(history, history.slower.front()) +
           and_others(history.slower.size()) + "." +
           (older.empty() ? "" : " An earlier slowdown remains too. " + older);
  }
  if (!older.empty()) {
    return history.fails() ? "Failed: an earlier slowdown remains. " + older
                           : "An earlier slowdown remains. " + older + " The newest file adds none.";
  }
  if (history.judged == 0) return "Undecided: no case of the newest file has enough earlier times.";
  return "No slowdown beyond " + printed("%.6g", 100 * history.options.threshold) + "% remains in " +
         count_text(history.judged, "case") + " over " + count_text(history.files, "file") + ".";
}

}  // namespace

std::string describe_commit(const LevelChange& change, const HistoryPlace& place) {
  if (place.commit == change.previous.commit && place.commit != place.file)
    return short_commit(place.commit) + " in " + place.file;
  const std::string brief = short_commit(place.commit);
  return brief == short_commit(change.previous.commit) ? place.commit : brief;
}

std::string describe_place(const LevelChange& change) {
  const std::string first = describe_commit(change, change.first);
  return change.is_drift() ? "from " + first + " to " + describe_commit(change, change.last) : "at " + first;
}

std::string describe_briefly(const LevelChange& change) {
  return change.name + ": " + format_change(change.ratio) + (change.is_drift() ? " drift " : " ") +
         describe_place(change);
}

std::string describe_notes(const History& history, const LevelChange& change) {
  std::vector<std::string> notes = texts_of(change.differences, [](const ContextDifference& item) {
    return item.field + " changed from " + item.base_value + " to " + item.new_value;
  });
  if (change.previous.commit == change.last.commit) notes.emplace_back("the commit did not change");
  if (const std::size_t gap = change.first.index - change.previous.index - 1; gap > 0)
    notes.push_back("it has no time in the " + count_text(gap, "file") + " before");
  if (!change.gated) notes.emplace_back("not gated");
  if (change.is_undone && change.ratio > 1 + history.options.threshold) notes.emplace_back("since undone");
  return join(notes, "; ");
}

std::string headline(const History& history) {
  std::string text = outcome_of(history);
  const auto add = [&text](std::size_t count, const std::string& noun, const std::string& what) {
    if (count > 0) text += " " + count_text(count, noun) + " " + what + ".";
  };
  add(history.changes.size(), "lasting change", "in all");
  add(history.suspects.size(), "case", "slow in the newest file, but not confirmed");
  add(history.failed.size(), "case", "failed in the newest file");
  add(history.missing.size(), "case", "missing from the newest file");
  add(history.undecided.size(), "case", "undecided");
  return text + (history.partial ? " The newest file is partial." : "");
}

std::string history_table(const History& history) {
  std::string text;
  for (const TitledList& list : history_lists(history, false)) text += terminal_list(list.title, list.lines);
  return text + plain_text(headline(history)) + "\n";
}

std::string history_markdown(const History& history) {
  std::string lists;
  for (const TitledList& list : history_lists(history, true)) lists.insert(0, markdown_list(list));
  constexpr std::size_t longest_headline = 2000;
  return "### Benchmark history\n\n**" + markdown_text(headline(history).substr(0, longest_headline)) +
         "**\n\n" + lists;
}

}  // namespace wavebench
