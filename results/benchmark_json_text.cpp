#include "results/benchmark_json_text.h"

#include <algorithm>
#include <string_view>

#include "core/error.h"

namespace wavebench {
namespace {

// nvbench's files, the deepest, have nine levels.
constexpr int max_depth = 32;

// Before version 1.5, Google Benchmark wrote a Windows path's backslashes as they were.
bool starts_escape(std::string_view after_backslash) {
  if (after_backslash.starts_with('u'))
    return after_backslash.substr(1, 4).find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
  return after_backslash.substr(0, 1).find_first_not_of("\"\\/bfnrt") == std::string_view::npos;
}

// Returns the place of the closing quote. A line break is left for the parser to refuse: a quote is missing.
std::size_t mend_string(std::string& text, std::size_t opening_quote) {
  std::size_t i = opening_quote + 1;
  for (; i < text.size() && text[i] != '"'; ++i) {
    if (text[i] == '\\' && !starts_escape(std::string_view(text).substr(i + 1))) {
      text[i] = '/';
    } else if (text[i] == '\\') {
      ++i;
    } else if (static_cast<unsigned char>(text[i]) < ' ' && text[i] != '\n') {
      text[i] = ' ';
    }
  }
  return i;
}

// The short words are printf's, which custom reporters use.
void blank_if_not_finite(std::string& text, std::size_t start) {
  const std::size_t sign = text[start] == '-' ? 1 : 0;
  for (const std::string_view word : {"NaN", "Infinity", "nan(ind)", "nan", "inf"}) {
    if (text.compare(start + sign, word.size(), word) != 0) continue;
    std::fill_n(&text[start], sign + word.size(), ' ');
    text[start + sign + word.size() - 2] = text[start + sign + word.size() - 1] = '"';
    return;
  }
}

}  // namespace

void make_strict_json(std::string& text) {
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      i = mend_string(text, i);
    } else if (c == '-' || c == 'N' || c == 'I' || c == 'n' || c == 'i') {
      blank_if_not_finite(text, i);
    } else if (c == ']' || c == '}') {
      --depth;
    } else if ((c == '[' || c == '{') && ++depth > max_depth) {
      throw InputError("it is nested more than " + std::to_string(max_depth) + " deep");
    }
  }
}

}  // namespace wavebench
