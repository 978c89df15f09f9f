#include "io/text/text_cells.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "core/text.h"

namespace wavebench {
namespace {

/// Whether it has a month's name, or ends in AM or PM.
bool has_date_word(std::string_view cell) {
  static const RE2 pattern("(?i:(^|[^a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))|[AP]M$");
  return RE2::PartialMatch(cell, pattern);
}

bool is_figure(std::string_view cell) {
  constexpr std::ptrdiff_t most_letters_in_a_date = 20;  // "Wednesday 1 September 1950 1:00 PM"
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const auto digits = std::ranges::count_if(cell, [](char c) { return c >= '0' && c <= '9'; });
  const auto letters = std::ranges::count_if(cell, is_letter);
  if (digits > 0 && !is_letter(cell[0]) && letters <= digits) return true;
  return digits >= 2 && letters <= most_letters_in_a_date && has_date_word(cell);
}

}  // namespace

Quantity split_unit(std::string_view cell) {
  if (cell.find_first_not_of("0123456789.,+-") == cell.npos) return {std::string(cell)};
  static const RE2 money(R"(\p{Sc})");
  // A sign, a currency, the number, and a unit whose only digits are powers. That leaves out 2024Q1 and
  // 12h30.
  static const RE2 pattern(
      R"(([-+−]?)([A-Z]{0,3}\p{Sc}|[A-Z]{3}\p{Zs})?\p{Zs}*([-+−]?[.,]?\d(?:[\d.,'’\p{Zs}]*\d)?(?:[eEdD][-+]?\d+)?))"
      R"(\p{Zs}*((?:[a-zA-Z%$]|[^[:ascii:]])(?:[^\d"]{0,15}|\D{0,8}[m/^]\D{0,4}\d))?)");
  if (const auto open = cell.find('('); cell.ends_with(')') && open != cell.npos && open == cell.rfind('(')) {
    // An accountant's minus, if it is money: ($5) or $(5).
    const Quantity owed = split_unit(std::string(cell.substr(0, cell.size() - 1)).erase(open, 1));
    if (RE2::PartialMatch(owed.unit, money) && cell.find_first_of("0123456789") > open)
      return {"-" + owed.number, owed.unit};
  }
  std::string sign;
  std::string currency;
  Quantity found;
  if (!RE2::FullMatch(cell, pattern, &sign, &currency, &found.number, &found.unit) || has_date_word(cell))
    return {std::string(cell)};
  return {sign + found.number, currency + found.unit};
}

CellKind kind_of(std::string_view cell, bool allows_unit) {
  const auto reads = [](std::string_view text) { return parse_cell(text, '.') || parse_cell(text, ','); };
  if (is_missing(cell)) return CellKind::missing;
  if (reads(cell) || (allows_unit && reads(split_unit(cell).number))) return CellKind::number;
  return is_figure(cell) ? CellKind::figure : CellKind::text;
}

bool is_missing(std::string_view cell) {
  // Words; a spreadsheet's error values in any language, and the ### of a narrow column; Visual C++'s
  // -1.#IND.
  static const RE2 pattern(
      R"((?i:|n/?a|nan|null|none|<na>|missing|--?|\?|\.|#n/[adb]|#n[av])|#[^ a-z]{2,}[!?]|###+|-?1\.#.*)");
  return RE2::FullMatch(cell, pattern);
}

std::optional<double> parse_cell(std::string_view cell, char mark) {
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (mark == '.' && error == std::errc{} && end == cell.data() + cell.size()) return value;

  static const RE2 grouped_with_point(R"([-+]?[1-9]\d{0,2}([,'’\p{Zs}]\d{3})+(\.\d*)?)");
  static const RE2 grouped_with_comma(R"([-+]?[1-9]\d{0,2}([.'’\p{Zs}]\d{3})+(,\d*)?)");
  std::string plain(trim_cell(cell.substr(0, cell.find(" #"))));
  if (constexpr std::string_view minus = "−"; plain.starts_with(minus)) plain.replace(0, minus.size(), "-");
  if (RE2::FullMatch(plain, mark == '.' ? grouped_with_point : grouped_with_comma))
    std::erase_if(plain, [&](char c) { return c != mark && c != '-' && (c < '0' || c > '9'); });
  if (mark == ',' && plain.find('.') != plain.npos) return std::nullopt;
  for (char& c : plain) c = c == mark ? '.' : c == 'D' || c == 'd' ? 'e' : c;  // Fortran writes 1.5D+03.
  return parse_number(plain);
}

std::string_view trim_cell(std::string_view cell) {
  const auto is_plain = [](char c) { return c > ' ' && c < '\x7f'; };
  for (std::size_t before = 0; !cell.empty() && before != cell.size();) {
    if (is_plain(cell.front()) && is_plain(cell.back())) break;
    before = cell.size();
    cell = trim(cell);
    for (const std::string_view space : {"\u00a0", "\u202f", "\u2009"}) {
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
