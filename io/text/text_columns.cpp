#include "io/text/text_columns.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/text.h"
#include "io/text/text_dialect.h"
#include "system/text_decoder.h"

namespace wavebench {
namespace {

using Indices = std::vector<std::size_t>;

constexpr std::string_view time_words[] = {"time",  "timestamp", "datetime", "date", "year",   "yr",
                                           "month", "mon",       "day",      "hour", "minute", "second"};
// These may name the values as well ("T" for temperature), so their column must also rise.
constexpr std::string_view index_words[] = {"t",     "x",      "n",       "i", "id", "no",
                                            "index", "sample", "seconds", "s", "ms", "unnamed"};

bool is_among(std::string_view name, std::span<const std::string_view> words) {
  const std::string folded = fold_case(name);
  const std::string first = folded.substr(0, folded.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  // "time (s)" and "time_ms" are times, but "day_temperature" is not.
  constexpr std::size_t longest_unit = 4;
  const std::string_view rest = trim(std::string_view(folded).substr(first.size()));
  const bool is_unit = rest.size() <= longest_unit || rest[0] == '(' || rest[0] == '[';
  return is_unit && std::find(words.begin(), words.end(), first) != words.end();
}

bool is_named(const TextColumn& column, std::span<const std::string_view> words) {
  return std::ranges::any_of(column.names, [&](const std::string& name) { return is_among(name, words); });
}

std::vector<double> numbers_in(const TextColumn& column) {
  const char mark = find_decimal_mark(column.cells).value_or('.');
  std::vector<double> numbers;
  for (const std::string_view cell : column.cells) {
    if (const auto number = parse_cell(cell, mark)) numbers.push_back(*number);
  }
  return numbers;
}

/// "1.5 V" or "12%", and no time such as "0.1 s".
bool has_units(const TextColumn& column) {
  const auto has_unit = [](std::string_view cell) {
    const std::size_t end = cell.find_last_of("0123456789") + 1;
    return end < cell.size() && kind_of(cell.substr(0, end)) == CellKind::number;
  };
  return column.kind != CellKind::number && !is_named(column, time_words) &&
         2 * std::ranges::count_if(column.cells, has_unit) > std::ssize(column.cells);
}

/// Whether the only column that passes for values may be a status, beside values that were not recognised.
bool has_rival(const TextTable& table, std::size_t chosen) {
  const std::vector<double> numbers = numbers_in(table.columns[chosen]);
  const bool is_constant =
      numbers.size() > 2 && std::ranges::count(numbers, numbers[0]) == std::ssize(numbers);
  for (std::size_t i = 1; i < table.columns.size(); ++i) {
    const TextColumn& other = table.columns[i];
    const bool may_be_values =
        other.kind == CellKind::number || (other.kind == CellKind::missing && !other.names.empty());
    if (i != chosen && (has_units(other) || (is_constant && may_be_values && !is_named(other, time_words))))
      return true;
  }
  return false;
}

template <class Test>
Indices columns_where(const TextTable& table, const Test& test) {
  Indices found;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (test(table.columns[i])) found.push_back(i);
  }
  return found;
}

std::string all_columns(const TextTable& table) {
  return column_labels(table, columns_where(table, [](const TextColumn&) { return true; }));
}

std::size_t wanted_column(const TextTable& table, const std::string& wanted, const InputFile& file) {
  const std::string key = fold_case(trim_cell(wanted));
  const auto named_up_to = [&](std::string_view ends) {
    return columns_where(table, [&](const TextColumn& column) {
      return std::ranges::any_of(column.names, [&](std::string_view name) {
        return fold_case(trim(name.substr(0, name.find_first_of(ends)))) == key;
      });
    });
  };
  Indices named = named_up_to("");
  if (named.empty() && !parse_number(key)) named = named_up_to("([");  // Without its unit.
  if (named.size() == 1) return named[0];
  if (named.size() > 1) {
    file.refuse("has several columns named " + quote(wanted) + ": give --column the number of one of " +
                column_labels(table, named));
  }
  const double number = parse_number(key).value_or(0);
  if (number >= 1 && number <= static_cast<double>(table.columns.size()) && number == std::floor(number)) {
    return static_cast<std::size_t>(number) - 1;
  }
  const auto is_unnamed = [](const TextColumn& column) { return column.names.empty(); };
  if (table.heading_width > 1 && table.heading_width != table.columns.size() && !parse_number(key) &&
      std::ranges::all_of(table.columns, is_unnamed)) {
    file.refuse("has " + std::to_string(table.heading_width) + " names above " +
                std::to_string(table.columns.size()) + " columns, so it is unclear which is " +
                quote(wanted) + ": give --column its number");
  }
  const bool is_ascii = std::ranges::all_of(wanted, [](unsigned char byte) { return byte < 0x80; });
  file.refuse("has no column " + quote(wanted) + ": its columns are " + all_columns(table) +
              (is_ascii ? "" : ". If the names are garbled, give --encoding"));
}

}  // namespace

bool rises(const TextColumn& column) {
  const std::vector<double> numbers = numbers_in(column);
  return std::ranges::adjacent_find(numbers, std::greater_equal<>()) == numbers.end();
}

bool is_time_name(const std::string& name) {
  return is_among(name, time_words) || is_among(name, index_words);
}

bool counts_evenly(std::span<const double> values) {
  if (values.size() < 3) return false;
  constexpr double slack =
      0.35;  // Times printed with few digits, such as months as 1950.0, 1950.08, 1950.17.
  const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
  const auto is_uneven = [&](double a, double b) { return !(std::abs(b - a - step) < slack * step); };
  return std::adjacent_find(values.begin(), values.end(), is_uneven) == values.end();
}

bool is_time_column(const TextColumn& column) {
  if (column.kind != CellKind::number) return column.kind == CellKind::figure;
  if (is_named(column, time_words)) return true;
  return counts_evenly(numbers_in(column)) || (is_named(column, index_words) && rises(column));
}

std::string column_label(const TextTable& table, std::size_t index) {
  const auto& names = table.columns[index].names;
  return std::to_string(index + 1) + (names.empty() ? "" : " " + quote_cell(names[0]));
}

std::string column_labels(const TextTable& table, const Indices& indices) {
  constexpr std::size_t most = 12;
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < std::min(most, indices.size()); ++i)
    labels.push_back(column_label(table, indices[i]));
  return join(labels, ", ") + (indices.size() > most ? ", ... " + column_label(table, indices.back()) : "");
}

// Among many channels, some look like times by chance. So numbers pass for times only if they come before
// every channel and rise or are whole, as months are, or if they both rise and have the name of a time.
Indices choose_all_columns(const TextTable& table, const InputFile& file) {
  Indices channels;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const TextColumn& column = table.columns[i];
    // A named column that starts late is a channel with missing samples.
    if (column.kind != CellKind::number && (column.kind != CellKind::missing || column.names.empty()))
      continue;
    const auto is_whole = [](double number) { return number == std::floor(number); };
    const bool is_time =
        column.kind == CellKind::number &&
        (channels.empty()
             ? is_time_column(column) && (rises(column) || std::ranges::all_of(numbers_in(column), is_whole))
             : is_named(column, time_words) && rises(column));
    if (!is_time) channels.push_back(i);
  }
  return channels.empty() ? Indices{choose_column(table, "", file)} : channels;
}

std::size_t choose_column(const TextTable& table, const std::string& wanted, const InputFile& file) {
  if (!trim_cell(wanted).empty()) return wanted_column(table, wanted, file);
  if (table.columns.size() == 1) return 0;

  const Indices numeric =
      columns_where(table, [](const TextColumn& c) { return c.kind == CellKind::number; });
  Indices values;
  for (const std::size_t i : numeric) {
    // Times come before their values, so a last column that merely rises is a ramp.
    const TextColumn& column = table.columns[i];
    const bool is_last = i + 1 == table.columns.size();
    if (is_last ? !is_named(column, time_words) : !is_time_column(column)) values.push_back(i);
  }
  if (values.size() == 1 && !has_rival(table, values[0])) return values[0];
  if (values.size() > 1) {
    file.refuse("has several columns of values: choose one of " + column_labels(table, values) +
                " with --column");
  }
  // The values may be missing or damaged in all the first rows. Reading them says which.
  if (table.columns.size() == 2 && is_time_column(table.columns[0])) return 1;
  file.refuse("has no clear column of values: choose one of " + all_columns(table) + " with --column");
}

}  // namespace wavebench
