// A history in each format that `wavebench history` writes, and the words that the report shares with them.
#pragma once

#include <string>
#include <vector>

#include "compare/history.h"

namespace wavebench {

/// The outcome in a few sentences. It names the largest slowdown, so it is not yet escaped.
std::string headline(const History& history);

/// As little of the place's commit and file as tells it from the one before the change.
std::string describe_commit(const LevelChange& change, const HistoryPlace& place);

/// "at 3f2a1bc", or "from 3f2a1bc to 9d8e7f6" for a drift.
std::string describe_place(const LevelChange& change);

/// "BM_sort: +20.1% at 3f2a1bc".
std::string describe_briefly(const LevelChange& change);

/// What else to know of a change, such as that the CPU changed with it. "" if nothing.
std::string describe_notes(const History& history, const LevelChange& change);

/// "in 2 files, including the newest".
std::string describe_zeros(const ZeroTimes& zeros);

/// The sentences that come before any verdict, in the headline too.
std::vector<std::string> history_warnings(const History& history);

std::string history_table(const History& history);

/// For a pull request, with long lists cut so that a comment holds it.
std::string history_markdown(const History& history);

/// results/history.schema.json is the formal definition.
std::string history_json(const History& history);

/// A row for each change, and for each case of the newest file that needs attention.
std::string history_csv(const History& history);

}  // namespace wavebench
