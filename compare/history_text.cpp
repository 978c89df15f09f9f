// A history for people: in a terminal, and as Markdown.
#include <algorithm>
#include <cmath>
#include <set>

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
      {"Times of zero, which are left out",
       texts_of(history.zeros,
                [](const ZeroTimes& item) { return item.name + ": " + describe_zeros(item); })},
      {"Missing from the newest file", history.missing},
      {"Failed in the newest file", with_reasons(history.failed)},
      change_list(history, "Slow in the newest file, but like earlier outliers or the machine",
                  history.suspects),
      change_list(history, "Lasting changes", changes),
      change_list(history, "Slower in the newest file than in the stable stretch before it", history.slower)};
}

using ChangeList = std::vector<const LevelChange*>;

ChangeList addresses_of(const std::vector<LevelChange>& changes) {
  ChangeList list(changes.size());
  std::ranges::transform(changes, list.begin(), [](const LevelChange& change) { return &change; });
  return list;
}

// Adds the claim, the first of the changes and the number of other cases, if there are changes.
void say(std::vector<std::string>& sentences, const History& history, const std::string& claim,
         const ChangeList& changes) {
  if (changes.empty()) return;
  std::set<std::string> names;
  for (const LevelChange* change : changes) names.insert(change->name);
  const LevelChange& first = *changes.front();
  sentences.push_back(claim + " " + with_note(describe_briefly(first), describe_notes(history, first)) +
                      (names.size() > 1 ? ", and " + count_text(names.size() - 1, "more case") : "") + ".");
}

// What fails comes first, then what is in doubt, and reassurance last.
std::string outcome_of(const History& history) {
  ChangeList lasting = history.lasting_slowdowns();
  std::erase_if(lasting, [&](const LevelChange* change) {
    return std::ranges::any_of(history.slower, [&](const LevelChange& item) {
      return item.name == change->name && item.first.index <= change->first.index;
    });
  });
  ChangeList back = addresses_of(history.changes);
  std::erase_if(back, [](const LevelChange* change) { return !change->is_back || !change->gated; });

  std::vector<std::string> sentences;
  say(sentences, history, "Failed: the newest file is slower.", addresses_of(history.slower));
  const char* remains =
      history.fails() ? "Failed: an earlier slowdown remains." : "An earlier slowdown remains.";
  say(sentences, history, history.slower.empty() ? remains : "An earlier slowdown remains too.", lasting);
  say(sentences, history, "Slow in the newest file, but not confirmed.", addresses_of(history.suspects));
  say(sentences, history, "A slowdown seems undone, which the next file has to confirm.", back);
  if (history.fails()) return join(sentences, " ");
  if (history.judged == 0) {
    sentences.emplace_back(history.undecided.empty()
                               ? "Undecided: the newest file has no time to judge."
                               : "Undecided: no case of the newest file has enough earlier times.");
  } else if (lasting.empty()) {
    sentences.push_back((sentences.empty() ? "No" : "No other") + std::string(" slowdown beyond ") +
                        printed("%.6g", 100 * history.options.threshold) + "% remains in " +
                        count_text(history.judged, "case") + " over " + count_text(history.files, "file") +
                        ".");
  } else if (history.suspects.empty()) {
    sentences.emplace_back("The newest file adds none.");
  }
  return join(sentences, " ");
}

// Where the case is now, if the change alone would give a wrong idea of that.
void note_the_present(std::vector<std::string>& notes, const History& history, const LevelChange& change) {
  if (!change.remains && !change.is_back) return;
  if (format_change(change.remaining_ratio()) != format_change(change.ratio))
    notes.push_back("now " + format_change(change.remaining_ratio()) + " with later changes");
  if (!change.stray_seconds) return;
  const double seconds = *change.stray_seconds;
  if (change.is_back) {
    notes.push_back("the newest file is back at " + format_seconds(seconds));
  } else if (is_beyond(std::abs(std::log(seconds / change.latest_seconds)), history.options.threshold)) {
    notes.push_back("the newest file has " + format_seconds(seconds) + ", " +
                    format_change(seconds / change.before_seconds));
  }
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
  if (!change.floor.empty())
    notes.push_back(change.floor + " moved with it, so the machine may be the cause");
  if (change.previous.commit == change.last.commit) notes.emplace_back("the commit did not change");
  if (const std::size_t gap = change.first.index - change.previous.index - 1; gap > 0)
    notes.push_back("it has no time in the " + count_text(gap, "file") + " before");
  if (!change.gated) notes.emplace_back("not gated");
  if (change.is_undone && change.ratio > 1 + history.options.threshold) notes.emplace_back("since undone");
  note_the_present(notes, history, change);
  return join(notes, "; ");
}

std::string describe_zeros(const ZeroTimes& zeros) {
  return "in " + count_text(zeros.files, "file") + (zeros.is_in_newest ? ", including the newest" : "");
}

std::vector<std::string> history_warnings(const History& history) {
  std::vector<std::string> warnings;
  if (!history.order_doubt.empty())
    warnings.push_back("The files may be out of order: " + history.order_doubt);
  if (!history.platform.empty())
    warnings.push_back("The platform changed with the newest file: " + join(history.platform, "; ") + ".");
  return warnings;
}

std::string headline(const History& history) {
  std::string text;
  for (const std::string& warning : history_warnings(history)) text += warning + " ";
  text += outcome_of(history);
  const auto add = [&text](std::size_t count, const std::string& noun, const std::string& what) {
    if (count > 0) text += " " + count_text(count, noun) + " " + what + ".";
  };
  add(history.changes.size(), "lasting change", "in all");
  add(history.failed.size(), "case", "failed in the newest file");
  add(history.missing.size(), "case", "missing from the newest file");
  add(history.zeros.size(), "case", "with times of zero");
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
