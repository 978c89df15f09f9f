#include "io/text/text_dialect.h"

#include <algorithm>
#include <numeric>

#include "io/text/text_rows.h"

namespace wavebench {
namespace {

bool has_comma(std::string_view text) { return text.find(',') != std::string_view::npos; }

/// The rows that this delimiter splits into cells of which one at least is a value, or a gap beside a date.
std::ptrdiff_t rows_that_fit(const Cells& rows, char delimiter, bool allows_units = true) {
  const auto is_value = [&](auto cell) {
    return kind_of(cell, allows_units) == CellKind::number || is_missing(cell);
  };
  Cells cells;
  return std::ranges::count_if(rows, [&](std::string_view row) {
    split_cells(row, delimiter, cells);
    if (delimiter == no_delimiter) return is_number(cells[0]);
    return cells.size() > 1 && std::ranges::any_of(cells, is_value);
  });
}

/// The first of the candidates that fits at least half as many rows as the best one.
char first_that_fits(const Cells& rows, const std::string& candidates) {
  std::vector<std::ptrdiff_t> fits;
  for (const char delimiter : candidates) fits.push_back(rows_that_fit(rows, delimiter));
  const std::ptrdiff_t best = std::ranges::max(fits);
  const auto found = std::ranges::find_if(fits, [&](auto count) { return 2 * count >= best; });
  return best == 0 ? no_delimiter : candidates[found - fits.begin()];
}

/// Decimals either have one length or drop their last zeros, and a tenth of the longer ones start with a
/// zero. None of these does.
bool could_be_decimals(const Cells& fractions) {
  constexpr std::ptrdiff_t most_without_a_zero = 50;  // One chance in 200.
  const auto is_long = [](auto digits) { return digits.size() > 1 && has_only_digits(digits); };
  const auto ends_in_zero = [&](auto digits) { return is_long(digits) && digits.ends_with('0'); };
  const bool varies =
      std::ranges::any_of(fractions, [&](auto digits) { return digits.size() != fractions[0].size(); });
  return !(varies && std::ranges::any_of(fractions, ends_in_zero)) &&
         std::ranges::count_if(fractions, is_long) <= most_without_a_zero;
}

/// Whether the commas belong to numbers, as in "23,84".
bool are_commas_in_numbers(const Cells& rows, const SignalOptions& options, const InputFile& file,
                           std::vector<std::string>& notes) {
  // By "25,06", which no two integers are written as, by a number with no comma, or if splitting leaves none.
  bool is_certain = 2 * rows_that_fit(rows, ',', false) < std::ssize(rows);
  const auto is_comma_number = [](std::string_view word) {
    return has_comma(word) && is_number(word) && word[0] != ',' && word.back() != ',';
  };
  std::string_view heading;
  std::string_view example;
  Cells words;
  Cells wholes;
  Cells fractions;
  for (const std::string_view row : rows) {
    split_cells(row, blank_delimiter, words);
    if (words.empty()) continue;
    if (example.empty() && is_text(words.front()) && std::ranges::none_of(words, is_comma_number)) {
      heading = row;
      continue;
    }
    is_certain |= has_comma(row) ? std::ranges::count_if(words, has_comma) > 1 : is_number(words.back());
    for (const std::string_view word : words) {
      const bool was_quoted = word.find(' ') != word.npos && word.find('"') == word.npos;
      if (!has_comma(word) || was_quoted) continue;
      if (!is_comma_number(word)) return false;
      if (example.empty()) example = word;
      wholes.push_back(word.substr(0, word.find(',')));
      const std::string_view fraction = fractions.emplace_back(word.substr(word.find(',') + 1));
      is_certain |= fraction.size() > 1 && fraction[0] == '0' && has_only_digits(fraction.substr(1, 1));
    }
  }
  if (example.empty() || (has_comma(heading) && !is_certain && !options.decimal)) return false;
  if (options.decimal) return options.decimal == ',' || is_certain;
  if (has_comma(heading) || counts_evenly(numbers_in(wholes)) ||
      !(is_certain || (!heading.empty() && could_be_decimals(fractions)))) {
    const char* flag = parse_cell(split_unit(example).number, '.') ? "--delimiter none" : "--decimal comma";
    file.refuse("is ambiguous: " + quote_cell(example) +
                " may be two columns (give --delimiter comma) or one number (give " + flag + ")");
  }
  if (!is_certain)
    notes.push_back(quote_cell(example) + " was read as one number: for two columns, give --delimiter comma");
  return true;
}

/// Whether the blanks belong to numbers, as in "7 285,91", in a file whose rows can each be one number.
bool are_blanks_in_numbers(const Cells& rows, const SignalOptions& options, const InputFile& file) {
  if (2 * rows_that_fit(rows, blank_delimiter) <= std::ssize(rows) + 1) return true;
  std::string_view example;
  Cells heading;
  Cells words;
  Cells firsts;
  for (const std::string_view row : rows) {
    split_cells(row, blank_delimiter, words);
    if (words.empty()) continue;
    if (firsts.empty() && is_text(words[0])) heading = words;
    if (words.size() < 2 || !is_number(words[0]) || !is_number(words[1])) continue;
    if (!is_number(trim_cell(row))) return false;
    if (example.empty()) example = row;
    firsts.push_back(words[0]);
  }
  const bool has_one_name = !heading.empty() && (heading.size() == 1 || heading[1].find_first_of("([") == 0);
  const bool is_chosen = options.all_channels || !options.column.empty();
  if (example.empty() || counts_evenly(numbers_in(firsts)) || options.column == "2") return false;
  if (has_one_name || (options.decimal == ',' && !is_chosen)) return true;
  if (is_chosen) return false;
  file.refuse("is ambiguous: " + quote_cell(example) +
              " may be two columns (give --delimiter space) or one number (give --delimiter none)");
}

/// Blanks would find a number in "7h 30m", where the heading shows that it is one cell.
void check_blanks_fit_heading(const Cells& rows, const InputFile& file) {
  Cells heading;
  Cells cells;
  const auto fits = [&](char delimiter) {
    split_cells(rows.front(), delimiter, heading);
    split_cells(rows.back(), delimiter, cells);
    return heading.size() > 1 && heading.size() == cells.size();
  };
  if (!fits(blank_delimiter) && std::ranges::any_of(std::string_view("\t;|,"), fits))
    file.refuse("has no cell that is one number in " + quote_cell(rows.back()) +
                ": write each sample as one number or, if spaces separate the cells, give --delimiter space");
}

}  // namespace

char find_delimiter(const Cells& rows, const SignalOptions& options, const InputFile& file,
                    std::vector<std::string>& notes) {
  // From the least to the most likely to turn up inside a cell.
  char delimiter = first_that_fits(rows, {'\t', ';', '|', ',', no_delimiter, blank_delimiter});
  if (delimiter == blank_delimiter) check_blanks_fit_heading(rows, file);
  if (delimiter == ',' && are_commas_in_numbers(rows, options, file, notes))
    delimiter = first_that_fits(rows, {no_delimiter, blank_delimiter});
  return delimiter == no_delimiter && !are_blanks_in_numbers(rows, options, file) ? blank_delimiter
                                                                                  : delimiter;
}

std::optional<char> find_decimal_mark(const Cells& cells) {
  for (const std::string_view cell : cells) {
    const std::string number = split_unit(cell).number;
    const bool with_point = parse_cell(number, '.').has_value();
    if (with_point != parse_cell(number, ',').has_value()) return with_point ? '.' : ',';
  }
  return std::nullopt;
}

std::vector<double> numbers_in(const Cells& cells) {
  const char mark = find_decimal_mark(cells).value_or('.');
  std::vector<double> numbers;
  for (const std::string_view cell : cells) {
    if (const auto number = parse_cell(split_unit(cell).number, mark)) numbers.push_back(*number);
  }
  return numbers;
}

bool counts_evenly(std::vector<double> values, double slack) {
  if (values.size() < 3) return false;
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  values.erase(values.begin());
  if (!std::ranges::all_of(values, [](double step) { return step > 0; })) return false;
  std::ranges::sort(values);
  values.resize(values.size() - values.size() / 10);
  const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  return values.front() > (1 - slack) * mean && values.back() < (1 + slack) * mean;
}

}  // namespace wavebench
