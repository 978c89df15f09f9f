// Pieces of the sentences and lists that people read. Unlike core/text.h, this is not installed.
#pragma once

#include <array>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

namespace wavebench {

/// As printf would write it, up to 31 bytes. `pattern` has one conversion, of a double.
inline std::string printed(const char* pattern, double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), pattern, value);
  return text.data();
}

/// "1 case", "2 cases".
inline std::string count_text(std::size_t count, const std::string& noun) {
  const char* plural = noun.ends_with("ch") ? "es" : "s";
  return std::to_string(count) + " " + noun + (count == 1 ? "" : plural);
}

/// "text (note)", or the text alone if the note is empty.
inline std::string with_note(const std::string& text, const std::string& note) {
  return note.empty() ? text : text + " (" + note + ")";
}

/// The text of each item, ready to be joined.
template <class Items, class Text>
std::vector<std::string> texts_of(const Items& items, const Text& text) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.emplace_back(std::invoke(text, item));
  return texts;
}

}  // namespace wavebench
