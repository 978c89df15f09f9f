#include "results/markup_text.h"

#include <array>
#include <cctype>

#include "core/text.h"

namespace wavebench {
namespace {

// GitHub finds mentions, issue numbers, addresses and emoji after it has undone escapes. Only a character in
// between stops it.
bool starts_a_link(std::string_view text, std::size_t i) {
  const std::string_view rest = text.substr(i + 1);
  if (rest.empty() || rest.front() == ' ') return false;
  if (text[i] == '@') return true;
  const bool before_number = std::isdigit(static_cast<unsigned char>(rest.front())) != 0;
  if (text[i] == '#') return before_number;
  // GH-12 is another way to write #12.
  const auto is_letter = [&](std::size_t back, char letter) {
    return i >= back && std::tolower(static_cast<unsigned char>(text[i - back])) == letter;
  };
  if (text[i] == '-') return before_number && is_letter(2, 'g') && is_letter(1, 'h');
  if (text[i] == '.') return text.substr(0, i).ends_with("www");
  if (text[i] != ':') return false;
  const std::size_t end = rest.find_first_of(": /");
  return rest.starts_with("//") || (end != rest.npos && end > 0 && rest[end] == ':');
}

// Whether the character would open a list, or underline a heading, if the text began a line.
bool starts_a_block(std::string_view text, std::size_t i) {
  if (text[i] == '-' || text[i] == '+' || text[i] == '=') return text.find_first_not_of(' ') == i;
  const bool ends_word = i + 1 == text.size() || text[i + 1] == ' ';
  return (text[i] == '.' || text[i] == ')') && ends_word && text.find_first_not_of(" 0123456789") == i;
}

bool is_inside_word(std::string_view text, std::size_t i) {
  const auto in_word = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  return i > 0 && i + 1 < text.size() && in_word(text[i - 1]) && in_word(text[i + 1]);
}

}  // namespace

std::string plain_text(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (bytes == 0) {
      plain += "\xef\xbf\xbd";
    } else {
      plain += is_control(code) ? " " : text.substr(0, bytes);
    }
    text.remove_prefix(bytes == 0 ? 1 : bytes);
  }
  return plain;
}

std::string xml_text(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  for (const char c : plain_text(text)) {
    if (const std::size_t index = special.find(c); index != special.npos) {
      escaped += entities[index];
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string markdown_text(std::string_view text) {
  constexpr std::string_view markup = "\\`*[]|~#$!";
  constexpr std::string_view word_joiner = "&#8288;";
  const std::string plain = plain_text(text);
  std::string escaped;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const char c = plain[i];
    if (markup.find(c) != markup.npos || (c == '_' && !is_inside_word(plain, i)) ||
        starts_a_block(plain, i)) {
      escaped += '\\';
    }
    // Entities, because some Markdown dialects do not let a backslash escape HTML.
    escaped += c == '&' || c == '<' || c == '>' ? xml_text({&c, 1}) : std::string(1, c);
    if (starts_a_link(plain, i)) escaped += word_joiner;
  }
  return escaped;
}

}  // namespace wavebench
