#include "io/text/text_dialect.h"

#include <algorithm>
#include <array>

#include "io/text/text_cells.h"
#include "io/text/text_columns.h"
#include "io/text/text_rows.h"

namespace wavebench {
namespace {

using Lines = std::span<const std::string_view>;

bool has_comma(std::string_view text) { return text.find(',') != std::string_view::npos; }

/// The rows that this delimiter parts into cells of which one at least is a value, or a gap beside a date.
std::ptrdiff_t rows_that_fit(Lines rows, char delimiter) {
  std::vector<std::string_view> cells;
  return std::count_if(rows.begin(), rows.end(), [&](std::string_view row) {
    split_cells(row, delimiter, cells);
    if (delimiter == no_delimiter) return kind_of(cells[0]) == CellKind::number;
    return cells.size() > 1 && std::any_of(cells.begin(), cells.end(), [](std::string_view cell) {
             const CellKind kind = kind_of(cell);
             return kind == CellKind::number || kind == CellKind::missing;
           });
  });
}

/// The first of the candidates that fits at least half as many rows as the best one. They go from the least
/// to the most likely to turn up inside a cell.
char first_that_fits(Lines rows, std::string_view candidates) {
  std::vector<std::ptrdiff_t> fits;
  for (const char delimiter : candidates) fits.push_back(rows_that_fit(rows, delimiter));
  const std::ptrdiff_t best = *std::max_element(fits.begin(), fits.end());
  for (std::size_t i = 0; i < fits.size(); ++i) {
    if (fits[i] > 0 && 2 * fits[i] >= best) return candidates[i];
  }
  return no_delimiter;
}

/// What the rows look like if blanks part them and their commas belong to numbers, as in "23,84".
struct CommaReading {
  bool is_possible = true;
  bool is_certain =
      false;  ///< By "25,06", which no two integers are written as, or by a number with no comma.
  std::string_view heading;
  std::string_view example;
  std::vector<double> whole_parts;
  std::vector<std::string_view> fractions;
};

/// Decimals either have one length or drop their last zeros, and a tenth of the longer ones start with a
/// zero.
bool could_be_decimals(std::span<const std::string_view> fractions) {
  constexpr std::ptrdiff_t most_without_a_zero = 50;  // One chance in 200.
  const auto any = [&](const auto& test) { return std::ranges::any_of(fractions, test); };
  const bool varies = any([&](std::string_view digits) { return digits.size() != fractions[0].size(); });
  if (varies && any([](std::string_view digits) { return digits.size() > 1 && digits.ends_with('0'); }))
    return false;
  const auto is_long = [](std::string_view digits) {
    return digits.size() > 1 && digits.find_first_of("eE") == digits.npos;
  };
  return std::ranges::count_if(fractions, is_long) <= most_without_a_zero;
}

CommaReading read_commas_as_numbers(Lines rows) {
  CommaReading reading;
  std::vector<std::string_view> words;
  for (const std::string_view row : rows) {
    split_cells(row, blank_delimiter, words);
    if (words.empty()) continue;
    if (reading.example.empty() && kind_of(words.front()) == CellKind::text &&
        (kind_of(words.back()) != CellKind::number || !has_comma(words.back()))) {
      reading.heading = row;
      continue;
    }
    if (!has_comma(row) && kind_of(words.back()) == CellKind::number) reading.is_certain = true;
    if (std::count_if(words.begin(), words.end(), has_comma) > 1) reading.is_certain = true;
    for (const std::string_view word : words) {
      if (!has_comma(word)) continue;
      if (kind_of(word) != CellKind::number || word.starts_with(',') || word.ends_with(',')) {
        reading.is_possible = false;
        return reading;
      }
      if (reading.example.empty()) reading.example = word;
      const std::string_view fraction = word.substr(word.find(',') + 1);
      reading.is_certain |= fraction.size() > 1 && fraction[0] == '0' && fraction[1] != '.';
      reading.fractions.push_back(fraction);
      reading.whole_parts.push_back(parse_cell(word.substr(0, word.find(',')), '.').value_or(0));
    }
  }
  return reading;
}

bool commas_part_cells(const CommaReading& reading, const SignalOptions& options, const InputFile& file) {
  if (!reading.is_possible || reading.example.empty()) return true;
  if (options.decimal) return *options.decimal == '.' && !reading.is_certain;
  if (has_comma(reading.heading) && !reading.is_certain) return true;
  const bool has_one_name = !reading.heading.empty() && !has_comma(reading.heading);
  const bool names_disagree = has_comma(reading.heading);
  if (!names_disagree && !counts_evenly(reading.whole_parts) &&
      (reading.is_certain || (has_one_name && could_be_decimals(reading.fractions))))
    return false;
  file.refuse("is ambiguous: " + quote_cell(reading.example) +
              " may be two columns (give --delimiter comma) or one number (give --decimal comma)");
}

}  // namespace

Delimiter find_delimiter(Lines rows, const SignalOptions& options, const InputFile& file) {
  if (options.delimiter) return {*options.delimiter};
  constexpr std::array order{'\t', ';', '|', ',', no_delimiter, blank_delimiter};
  const std::string_view candidates(order.data(), order.size());
  char delimiter = first_that_fits(rows, candidates);
  std::string guess;
  if (delimiter == ',') {
    const CommaReading reading = read_commas_as_numbers(rows);
    if (commas_part_cells(reading, options, file)) return {delimiter};
    delimiter = first_that_fits(rows, candidates.substr(candidates.find(',') + 1));
    if (!reading.is_certain && !options.decimal) {
      guess =
          quote_cell(reading.example) + " was read as one number: for two columns, give --delimiter comma";
    }
  }
  // "1 234" is far more often two columns than a thousand.
  if (delimiter == no_delimiter && 2 * rows_that_fit(rows, blank_delimiter) > std::ssize(rows) + 1) {
    delimiter = blank_delimiter;
  }
  return {delimiter, guess};
}

std::optional<char> find_decimal_mark(Lines cells) {
  for (const std::string_view cell : cells) {
    const bool with_point = parse_cell(cell, '.').has_value();
    if (with_point != parse_cell(cell, ',').has_value()) return with_point ? '.' : ',';
  }
  return std::nullopt;
}

bool points_may_group(Lines cells, char delimiter) {
  const auto is_hundreds = [](std::string_view cell) { return cell.size() == 3 && has_only_digits(cell); };
  return delimiter == ';' || (delimiter != ',' && std::ranges::any_of(cells, is_hundreds));
}

}  // namespace wavebench
