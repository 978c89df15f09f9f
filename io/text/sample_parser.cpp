#include "io/text/sample_parser.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "io/missing_samples.h"
#include "io/text/column_names.h"
#include "io/text/text_dialect.h"

namespace wavebench {
namespace {

/// Beside the samples: one that is called so, or units that only a blank sets apart.
std::optional<std::size_t> find_unit_column(const TextTable& table, std::size_t column, char delimiter) {
  static const RE2 symbol(R"([pnuµμmchkMG]?([VAWgmslLNJTKCFBΩ]|Wh|Hz|Pa|bar|Ohm)|%|°.*|lb|ft|in|\p{Sc})");
  const auto is_symbol = [](std::string_view cell) { return RE2::FullMatch(cell, symbol); };
  for (const std::size_t i : {column + 1, column - 1}) {
    if (i >= table.columns.size() || table.columns[i].kind != CellKind::text) continue;
    const TextColumn& other = table.columns[i];
    if (other.names.empty()
            ? delimiter == blank_delimiter && std::ranges::all_of(other.cells, is_symbol)
            : is_named(other, Name::unit) ||
                  (lower_case(other.names[0]).starts_with("unit") && is_symbol(other.cells[0])))
      return i;
  }
  return std::nullopt;
}

}  // namespace

SampleParser::SampleParser(const TextTable& table, std::size_t column, char delimiter,
                           const SignalOptions& options, const InputFile& file)
    : column_(column),
      unit_column_(find_unit_column(table, column, delimiter)),
      file_(file),
      fill_(options.fill),
      missing_(missing_numbers(options)),
      mark_(options.decimal ? options.decimal : find_decimal_mark(table.columns[column].cells)),
      has_thousands_(delimiter == ';'),
      is_sure_of_hundreds_(delimiter != ','),
      has_dotted_dates_(table.columns[0].kind == CellKind::figure &&
                        std::ranges::count(table.columns[0].cells.back(), '.') == 2) {
  if (!mark_ && table.has_decimal_commas) mark_ = ',';
}

std::optional<double> SampleParser::number(std::string_view text, std::int64_t line) {
  if (mark_) return parse_cell(text, *mark_);
  const auto with_point = parse_cell(text, '.');
  if (text.find_first_of(".,") == text.npos) {
    // 987 among 1.234 and 1.076. A sentinel may be written without its decimals.
    if (with_point && text.size() == 3 && *with_point >= 100 && *with_point != 999)
      hundreds_ = std::max(hundreds_, *with_point);
    return with_point;
  }
  const auto with_comma = parse_cell(text, ',');
  if (with_point && with_comma) {
    if (!doubtful_) doubtful_ = {std::string(text), line};
    has_thousands_ |= text.find(',') != text.npos;
    is_sure_of_hundreds_ |= text.ends_with('0');  // Whatever writes 101.000 as 101 drops this zero too.
    largest_doubtful_ = std::max(largest_doubtful_, *with_point);
  } else if (with_point || (with_comma && !doubtful_)) {
    mark_ = with_point ? '.' : ',';
  } else if (with_comma) {
    refuse(line,
           "has " + quote_cell(text) + ", the first number that shows a decimal comma: give --decimal comma");
  }
  return with_point ? with_point : with_comma;
}

void SampleParser::check_unit(std::string_view unit, std::string_view cell, std::int64_t line) {
  // A column of units may give each only once.
  if ((first_ && unit == unit_) || (unit_column_ && unit.empty())) return;
  const std::string shown = unit_column_ ? std::string(cell).append(" ").append(unit) : std::string(cell);
  if (first_) {
    refuse(line, "has " + quote_cell(shown) + ", but line " + std::to_string(first_->line) + " has " +
                     quote_cell(first_->cell) + ": write every sample in the same unit");
  }
  unit_ = unit;
  first_ = {shown, line};
}

double SampleParser::sample(const Cells& row, std::int64_t line) {
  const std::string_view cell = column_ < row.size() ? row[column_] : "";
  Quantity quantity;
  auto value = number(cell, line);
  if (!value) value = number((quantity = split_unit(cell)).number, line);
  if (value && std::isfinite(*value) && std::ranges::count(missing_, *value) == 0) {
    check_unit(unit_column_.value_or(SIZE_MAX) < row.size() ? row[*unit_column_] : quantity.unit, cell, line);
    return *value;
  }
  const std::string has = "has " + quote_cell(cell);
  if (!value && is_number(cell))
    refuse(line, has + ", but the decimal mark is a " + (mark_ == ',' ? "comma" : "point") +
                     ": write every number the same way");
  if (!value && !is_missing(cell)) {
    const bool is_complex = !is_text(cell) && cell.find_last_of("ij") != cell.npos;
    refuse(line, has + (is_complex ? ", a complex number: save the signal as NPY, or as two columns for --iq"
                                   : ", which is not a number: fix it or, if it marks a missing sample, name "
                                     "it with --missing"));
  }
  if (fill_ == Fill::refuse)
    refuse(line, (cell.empty() ? "has a missing sample" : has + ", which is a missing sample") +
                     ": fix it, or give --fill linear or --fill zero");
  return NAN;
}

void SampleParser::finish(std::vector<std::string>& notes) const {
  if (mark_ || !doubtful_) return;
  const std::string choice =
      quote_cell(doubtful_->cell) + " may be " + format_number(parse_cell(doubtful_->cell, '.').value_or(0)) +
      " (give --decimal point) or " + format_number(parse_cell(doubtful_->cell, ',').value_or(0)) +
      " (give --decimal comma)";
  if (has_thousands_ || hundreds_ > (is_sure_of_hundreds_ ? 0 : 2 * largest_doubtful_))
    refuse(doubtful_->line, "is ambiguous: " + choice);
  if (has_dotted_dates_) notes.push_back("points were taken for decimal marks, but " + choice);
}

void SampleParser::refuse(std::int64_t line, const std::string& problem) const {
  file_.refuse("line " + std::to_string(line) + " " + problem);
}

}  // namespace wavebench
