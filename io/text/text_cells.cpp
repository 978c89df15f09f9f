#include "io/text/text_cells.h"

#include <algorithm>
#include <charconv>

#include "core/text.h"

namespace wavebench {
namespace {

constexpr std::string_view missing_words[] = {"",     "na",      "n/a", "nan",  "null", "none",
                                              "<na>", "missing", "-",   "--",   "?",    ".",
                                              "#n/a", "#na",     "#nv", "#n/d", "#n/b"};
constexpr std::string_view months[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                       "jul", "aug", "sep", "oct", "nov", "dec"};
// No-break space in UTF-8, and its narrow and thin kin.
constexpr std::string_view wide_spaces[] = {"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89"};
constexpr std::string_view unicode_minus = "\xe2\x88\x92";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

std::size_t leading_digits(std::string_view text) {
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_digit) - text.begin());
}

/// The bytes of the thousands separator that `text` starts with, or 0.
std::size_t separator_size(std::string_view text, char mark) {
  if (text.empty() || text[0] == mark) return 0;
  if (std::string_view(".,' ").find(text[0]) != std::string_view::npos) return 1;
  if (text.starts_with("\xe2\x80\x99")) return 3;  // A typographic apostrophe.
  for (const std::string_view space : wide_spaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

/// Respells a number as C does, and reads that.
std::optional<double> parse_local(std::string_view cell, char mark) {
  std::string plain;
  if (cell.starts_with(unicode_minus) || cell.starts_with('-')) plain = "-";
  if (cell.starts_with(unicode_minus)) {
    cell.remove_prefix(unicode_minus.size());
  } else if (cell.starts_with('-') || cell.starts_with('+')) {
    cell.remove_prefix(1);
  }
  if (cell.starts_with('-') || cell.starts_with('+')) return std::nullopt;

  const std::size_t lead = leading_digits(cell);
  const bool may_group = lead >= 1 && lead <= 3 && cell[0] != '0';
  plain += cell.substr(0, lead);
  cell.remove_prefix(lead);
  const std::string_view separator = cell.substr(0, may_group ? separator_size(cell, mark) : 0);
  while (!separator.empty() && cell.starts_with(separator)) {
    cell.remove_prefix(separator.size());
    if (leading_digits(cell) != 3) return std::nullopt;
    plain += cell.substr(0, 3);
    cell.remove_prefix(3);
    if (cell.find_first_of("eEdD") != std::string_view::npos) return std::nullopt;
  }
  for (const char c : cell) {
    if (c == '.' && mark != '.') return std::nullopt;
    plain += c == mark ? '.' : c == 'D' || c == 'd' ? 'e' : c;  // Fortran writes 1.5D+03.
  }
  return parse_number(plain);
}

/// A spreadsheet's, in any language, such as #DIV/0!, #WERT! or the ### of a narrow column; or Visual C++'s,
/// such as -1.#IND.
bool is_error_value(std::string_view cell) {
  if (cell.starts_with("1.#") || cell.starts_with("-1.#")) return true;
  if (cell.size() >= 3 && cell.find_first_not_of('#') == std::string_view::npos) return true;
  return cell.size() > 3 && cell[0] == '#' && (cell.back() == '!' || cell.back() == '?') &&
         cell.find_first_of(" abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
}

bool is_figure(std::string_view cell) {
  const auto digits = std::count_if(cell.begin(), cell.end(), is_digit);
  const auto letters = std::count_if(cell.begin(), cell.end(), is_letter);
  if (digits == 0) return false;
  if (!is_letter(cell[0]) && letters <= digits) return true;
  constexpr std::ptrdiff_t most_letters_in_a_date = 20;  // "Wednesday 1 September 1950 1:00 PM"
  const std::string folded = lower_case(cell);
  return digits >= 2 && letters <= most_letters_in_a_date &&
         std::any_of(std::begin(months), std::end(months), [&](std::string_view month) {
           const auto at = folded.find(month);
           return at != std::string::npos && (at == 0 || !is_letter(folded[at - 1]));
         });
}

}  // namespace

CellKind kind_of(std::string_view cell) {
  if (is_missing(cell)) return CellKind::missing;
  if (parse_cell(cell, '.') || parse_cell(cell, ',')) return CellKind::number;
  return is_figure(cell) ? CellKind::figure : CellKind::text;
}

bool is_missing(std::string_view cell) {
  if (is_error_value(cell)) return true;
  const std::string folded = lower_case(cell);
  return std::find(std::begin(missing_words), std::end(missing_words), folded) != std::end(missing_words);
}

bool has_only_digits(std::string_view cell) { return leading_digits(cell) == cell.size(); }

std::optional<double> parse_cell(std::string_view cell, char mark) {
  if (cell.empty()) return std::nullopt;
  if (mark == '.') {
    double value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (error == std::errc{} && end == cell.data() + cell.size()) return value;
  }
  return parse_local(trim_cell(cell.substr(0, cell.find(" #"))), mark);
}

std::string_view trim_cell(std::string_view cell) {
  const auto is_plain = [](char c) { return c > ' ' && c < '\x7f'; };
  for (std::size_t before = 0; !cell.empty() && before != cell.size();) {
    if (is_plain(cell.front()) && is_plain(cell.back())) break;
    before = cell.size();
    cell = trim(cell);
    for (const std::string_view space : wide_spaces) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell;
}

std::string quote_cell(std::string_view cell) {
  constexpr std::size_t most = 40;
  if (cell.size() <= most) return quote(cell);
  std::size_t end = most;
  while (end > 0 && first_character(cell.substr(end)).bytes == 0) --end;  // Not inside a character.
  return quote(std::string(cell.substr(0, end)) + "...");
}

}  // namespace wavebench
