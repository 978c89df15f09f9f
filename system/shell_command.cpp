#include "system/shell_command.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

#include "core/text.h"

namespace wavebench {
namespace {

/// Spells a word in printable ASCII. Not every sh has $'...', so that is kept for final newlines, which
/// $(...) would drop.
std::string spelt_word(std::string_view text) {
  const std::size_t end = text.find_last_not_of('\n') + 1;
  std::string word = "\"$(printf %b '";
  for (const char c : text.substr(0, end)) {
    std::array<char, 8> octal{};
    std::snprintf(octal.data(), octal.size(), "\\0%03o", static_cast<unsigned char>(c));
    word += c >= ' ' && c <= '~' && c != '\\' && c != '\'' && c != '!' ? std::string(1, c) : octal.data();
  }
  word += "')\"";
  for (std::size_t i = end; i < text.size(); ++i) word += "$'\\n'";
  return word;
}

std::string shell_word(const std::string& text) {
  if (escape_controls(text) != text) return spelt_word(text);
  constexpr const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@";
  if (!text.empty() && text[0] != '=' && text.find_first_not_of(plain) == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace

std::string own_command(const std::vector<std::string>& arguments) {
  std::string command = shell_word(program_invocation_name);
  for (const std::string& argument : arguments) command += " " + shell_word(argument);
  return command;
}

std::vector<std::string> without_options(const std::vector<std::string>& arguments,
                                         const std::vector<std::string>& names) {
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string name = arguments[i].substr(0, arguments[i].find('='));
    if (std::ranges::count(names, name) == 0) {
      kept.push_back(arguments[i]);
    } else if (name == arguments[i]) {
      ++i;
    }
  }
  return kept;
}

}  // namespace wavebench
