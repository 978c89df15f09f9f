// Lists in Markdown that is meant for a pull request comment, which has little room.
#pragma once

#include <string>
#include <vector>

namespace wavebench {

/// Its lines are not yet escaped.
struct TitledList {
  std::string title;
  std::vector<std::string> lines;
};

/// As many whole lines as a list or a table may have, and how many are left out.
std::string fitted(const std::vector<std::string>& lines);

/// Escaped, and cut if it is so long that it would hide itself and all after it.
std::string markdown_cell(const std::string& text);

/// Nothing if there are no lines.
std::string markdown_list(const TitledList& list);

}  // namespace wavebench
