#include "compare/titled_list.h"

#include "core/text.h"
#include "core/wording.h"
#include "results/markup_text.h"

namespace wavebench {
namespace {

// GitHub refuses a comment of over 65536 characters, and a comparison has at most sixteen lists.
constexpr std::size_t most_list_characters = 3800;

}  // namespace

std::string fitted(const std::vector<std::string>& lines) {
  std::string text;
  std::size_t shown = 0;
  for (; shown < lines.size() && text.size() + lines[shown].size() < most_list_characters; ++shown) {
    text += lines[shown] + "\n";
  }
  if (shown == lines.size()) return text + "\n";
  return text + "\n" + std::to_string(lines.size() - shown) + " more are left out here.\n\n";
}

std::string markdown_cell(const std::string& text) {
  constexpr std::size_t most = 400;
  return markdown_text(text.size() > most ? text.substr(0, most) + "..." : text);
}

std::string markdown_list(const TitledList& list) {
  if (list.lines.empty()) return "";
  const auto item = [](const std::string& line) { return "- " + markdown_cell(std::string(trim(line))); };
  return "**" + list.title + "**\n\n" + fitted(texts_of(list.lines, item));
}

}  // namespace wavebench
