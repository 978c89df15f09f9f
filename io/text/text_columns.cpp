#include "io/text/text_columns.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/text.h"
#include "core/time_units.h"
#include "io/text/column_doubts.h"
#include "io/text/column_names.h"
#include "io/text/text_dialect.h"
#include "io/times/time_forms.h"
#include "system/text_decoder.h"

namespace wavebench {
namespace {

bool is_compact_date(std::string_view cell) {
  return cell.size() >= 8 && has_only_digits(cell) && TimeForm{"%Y%m%d"}.read(cell);
}

enum class Role { time, row_number, value, label, none };

/// `has_time`: whether another column is the time. `is_leading`: whether no column of values comes before.
Role role_of(const TextTable& table, std::size_t index, bool has_time, bool is_leading) {
  const TextColumn& column = table.columns[index];
  if (column.kind == CellKind::missing) return Role::none;
  if (column.kind == CellKind::figure || column.cells[0] == "AM" || column.cells[0] == "PM")
    return Role::time;
  if (column.kind == CellKind::text) return is_named(column, Name::period) ? Role::time : Role::label;

  const bool is_first_number = std::ranges::find(table.columns, CellKind::number, &TextColumn::kind) ==
                               table.columns.begin() + static_cast<std::ptrdiff_t>(index);
  const std::vector<double> numbers = numbers_in(column.cells);
  const std::vector<double> backwards(numbers.rbegin(), numbers.rend());
  const bool is_even = counts_evenly(numbers) || counts_evenly(backwards);
  const bool is_whole =
      std::ranges::all_of(numbers, [](double number) { return number == std::floor(number); });
  const bool counts_rows = is_even && is_whole && std::abs(numbers[1] - numbers[0]) == 1;
  if (is_named(column, Name::with_time) && is_even) return Role::time;
  // Times come before their values. So a last column that merely rises is a ramp, and in "size,time" the time
  // is what was measured.
  if (index + 1 == table.columns.size())
    return is_named(column, Name::time) && rises(numbers) ? Role::time : Role::value;
  if (is_named(column, Name::time) && (!has_time || is_whole || rises(numbers))) return Role::time;
  if (is_named(column, Name::counter) && (counts_rows || (is_first_number && rises(numbers))))
    return Role::row_number;
  if (!has_time && is_named(column, Name::short_time) && (is_even || rises(numbers))) return Role::time;
  if (!is_leading) return Role::value;
  const bool is_unnamed = column.names.empty();
  if (counts_rows && (is_unnamed || (index == 0 && numbers[0] <= 1))) return Role::row_number;
  if (has_time)
    return index == 0 && (counts_rows || (is_unnamed && is_even)) ? Role::row_number : Role::value;
  if (!is_first_number) return is_unnamed && is_even && numbers[0] == 0 ? Role::time : Role::value;
  // A name that is not a time's makes a trend more likely, so the steps must be closer.
  const bool steps_as_time =
      is_unnamed
          ? is_even
          : counts_evenly(is_whole && numbers.size() > 1 && numbers[1] < numbers[0] ? backwards : numbers,
                          0.125);
  return steps_as_time || std::ranges::all_of(column.cells, is_compact_date) ? Role::time : Role::value;
}

template <class Test>
Indices columns_where(const TextTable& table, const Test& test) {
  Indices found;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (test(i)) found.push_back(i);
  }
  return found;
}

/// "2 'sst', 3 'wind'", shortened if there are many.
std::string column_labels(const TextTable& table, const Indices& indices) {
  constexpr std::size_t most = 12;
  const auto label = [&](std::size_t i) {
    const auto& names = table.columns[i].names;
    return std::to_string(i + 1) + (names.empty() ? "" : " " + quote_cell(names[0]));
  };
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < std::min(most, indices.size()); ++i) labels.push_back(label(indices[i]));
  return join(labels, ", ") + (indices.size() > most ? ", ... " + label(indices.back()) : "");
}

std::string all_labels(const TextTable& table) {
  return column_labels(table, columns_where(table, [](auto) { return true; }));
}

std::size_t wanted_column(const TextTable& table, std::string_view wanted, const InputFile& file) {
  const std::string key = fold_case(trim_cell(wanted));
  const auto named_up_to = [&](std::string_view ends) {
    return columns_where(table, [&](std::size_t i) {
      return std::ranges::any_of(table.columns[i].names, [&](std::string_view name) {
        return fold_case(trim(name.substr(0, name.find_first_of(ends)))) == key;
      });
    });
  };
  Indices named = named_up_to("");
  if (named.empty() && !parse_number(key)) named = named_up_to("([");  // Without its unit.
  if (named.size() == 1) return named[0];
  if (named.size() > 1)
    file.refuse("has several columns named " + quote(wanted) + ": give --column the number of one of " +
                column_labels(table, named));
  const std::size_t width = table.columns.size();
  const double number = parse_number(key).value_or(0);
  if (number >= 1 && number <= static_cast<double>(width) && number == std::floor(number))
    return static_cast<std::size_t>(number) - 1;
  if (table.heading_width > 1 && !parse_number(key) && table.columns[0].names.empty() &&
      table.columns.back().names.empty()) {
    file.refuse("has " + std::to_string(table.heading_width) + " names above " + std::to_string(width) +
                " columns, so it is unclear which is " + quote(wanted) + ": give --column its number");
  }
  const bool is_ascii = std::ranges::all_of(wanted, [](unsigned char byte) { return byte < 0x80; });
  file.refuse("has no column " + quote(wanted) + ": its columns are " + all_labels(table) +
              (is_ascii ? "" : ". If the names are garbled, give --encoding"));
}

/// From a list with commas, which may be empty.
Indices wanted_columns(const TextTable& table, const std::string& list, const InputFile& file) {
  Indices found;
  for (const std::string_view name : list.empty() ? Cells{} : split(list, ','))
    found.push_back(wanted_column(table, name, file));
  return found;
}

/// Of the `candidates`, those that are taken without --column.
Indices sole_choice(const TextTable& table, Indices candidates, bool takes_all, const InputFile& file) {
  // The values may be missing or damaged in all the first rows. Reading them says which.
  if (candidates.empty() && table.columns.size() <= 2) return {table.columns.size() - 1};
  if (candidates.empty())
    file.refuse("has no clear column of values: choose one of " + all_labels(table) + " with --column");
  // A named column that is empty so far may start late. A constant beside it may be only its status.
  const std::vector<double> numbers = numbers_in(table.columns[candidates[0]].cells);
  const bool is_constant =
      numbers.size() > 2 && std::ranges::count(numbers, numbers[0]) == std::ssize(numbers);
  candidates = columns_where(table, [&](std::size_t i) {
    const bool is_late = table.columns[i].kind == CellKind::missing && !table.columns[i].names.empty();
    return std::ranges::binary_search(candidates, i) || (is_late && (takes_all || (is_constant && i > 0)));
  });
  if (candidates.size() == 1 || takes_all) return candidates;
  file.refuse(
      "has several columns of values: choose one of " + column_labels(table, candidates) + " with --column" +
      (2 * numbers.size() < candidates.size() ? " or, if each row is a signal, keep only one row" : ""));
}

/// Numbers that rise by themselves, as a year beside a date does not.
bool has_own_order(const TextColumn& column) {
  return column.kind == CellKind::number && rises(numbers_in(column.cells));
}

/// The longest run of `columns` that reads as one time.
Indices spelling_of_time(const TextTable& table, Indices columns) {
  constexpr std::size_t most = 7;  // From the year to the second, and AM or PM.
  const auto date =
      std::ranges::find_if(columns, [&](auto i) { return table.columns[i].kind == CellKind::figure; });
  // Of several dates, "date" comes before "Trade Date", and that before "updated_at", unless it
  // is coarser than the first.
  const auto merit = [&](std::size_t i) {
    const TextColumn& column = table.columns[i];
    const bool is_date = column.kind == CellKind::figure && column.cells[0].find(':') > 2 &&
                         count_distinct(column) >= count_distinct(table.columns[*date]);
    return std::array{is_date, is_named(column, Name::time), is_named(column, Name::with_time)};
  };
  if (date != columns.end() && merit(*date)[0] && !has_own_order(table.columns[columns[0]]))
    columns.erase(columns.begin(), std::ranges::max_element(columns, {}, merit));
  const auto is_time = [&](bool is_first_row) {
    Cells row;
    for (const TextColumn& column : table.columns)
      row.push_back(column.cells.empty() ? "" : column.cells[is_first_row ? 0 : column.cells.size() - 1]);
    return !forms_of(joined_cells(row, columns)).empty();
  };
  while (columns.size() > most || (columns.size() > 1 && !(is_time(true) && is_time(false))))
    columns.pop_back();
  return columns;
}

/// As in "time (ms)", "year" or "0.1 s".
double unit_seconds(const TextColumn& column) {
  std::string text = split_unit(column.cells.empty() ? "" : column.cells.back()).unit + " " +
                     fold_case(join(column.names, " "));
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < 0x80 && (c < 'a' || c > 'z'); }, ' ');
  for (const std::string_view word : split(text, ' ')) {
    if (const auto unit = find_time_unit(word)) return unit->seconds;
  }
  return 0;
}

/// Tells of the `unused` columns that may be the time, or a part of it.
void doubt_time(const TextTable& table, const std::vector<Role>& roles, Indices unused, ColumnRoles& chosen,
                std::vector<std::string>& notes) {
  if (unused.empty()) return;
  if (chosen.time.empty() || roles[chosen.time[0]] == Role::row_number) {
    if (unused[0] <= chosen.time.size() && may_be_time(table.columns[unused[0]]))
      notes.push_back("the order and spacing of the rows were not checked: if column " +
                      column_labels(table, {unused[0]}) + " is their time, give --time-column " +
                      std::to_string(unused[0] + 1));
    return;
  }
  std::erase_if(
      unused, [&](auto i) { return roles[i] != Role::time && !is_named(table.columns[i], Name::with_time); });
  if (!unused.empty())
    chosen.time_advice = "the time was read from column " + column_labels(table, chosen.time) + ", without " +
                         column_labels(table, unused) +
                         ": --time-column takes another, or several with commas";
}

}  // namespace

ColumnRoles choose_columns(const TextTable& table, const SignalOptions& options, const InputFile& file,
                           std::vector<std::string>& notes) {
  // The time first, wherever it is, so that no other column passes for one.
  std::vector<Role> roles(table.columns.size(), Role::none);
  const auto having = [&](Role role) {
    return columns_where(table, [&](std::size_t i) { return roles[i] == role; });
  };
  bool has_time = !columns_where(table, [&](std::size_t i) {
                     return role_of(table, i, true, false) == Role::time;
                   }).empty();
  bool has_values = false;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    roles[i] = role_of(table, i, has_time, !has_values);
    has_time |= roles[i] == Role::time;
    has_values |= roles[i] == Role::value;
  }

  ColumnRoles chosen{{}, having(has_time ? Role::time : Role::row_number), having(Role::label)};
  const Indices given_time = wanted_columns(table, options.time_column, file);
  Indices candidates = having(Role::value);
  for (Indices* others : {&candidates, &chosen.labels})
    std::erase_if(*others, [&](std::size_t i) { return std::ranges::count(given_time, i) > 0; });
  const bool takes_all = options.all_channels || options.iq;
  const bool is_given = !trim_cell(options.column).empty();
  if (!is_given) {
    chosen.samples = sole_choice(table, candidates, takes_all, file);
  } else if (options.iq) {
    chosen.samples = wanted_columns(table, options.column, file);
  } else {
    chosen.samples = {wanted_column(table, options.column, file)};
  }
  const auto is_other = [&](std::size_t i) { return std::ranges::count(chosen.samples, i) == 0; };
  chosen.time = std::ranges::all_of(chosen.time, is_other) ? spelling_of_time(table, chosen.time) : Indices{};
  if (!given_time.empty()) chosen.time = given_time;
  if (!chosen.time.empty()) chosen.time_unit = unit_seconds(table.columns[chosen.time[0]]);

  const Indices others = columns_where(table, is_other);
  Indices unused = others;
  std::erase_if(unused, [&](std::size_t i) { return std::ranges::count(chosen.time, i) > 0; });
  const auto series = std::ranges::find_if(
      unused, [&](auto i) { return roles[i] != Role::time && may_name_series(table.columns[i]); });
  if (series != unused.end())
    notes.push_back("every row was taken for a sample: if column " + column_labels(table, {*series}) +
                    " names several series, keep the rows of one");
  if (given_time.empty()) doubt_time(table, roles, unused, chosen, notes);
  const std::string read =
      (takes_all ? "the channels are the columns " : "read column ") + column_labels(table, chosen.samples);
  if (is_given && table.has_row_labels)
    notes.push_back(read + "; the heading lacks a name, which was taken to be the first");
  if (!is_given && (takes_all || others.size() > 1 ||
                    (others.size() == 1 && table.columns[others[0]].kind == CellKind::number)))
    notes.push_back(
        read + (others.empty() ? "" : "; left out as times or not numbers: " + column_labels(table, others)));
  return chosen;
}

bool rises(const std::vector<double>& numbers) {
  return std::ranges::adjacent_find(numbers, std::greater_equal<>()) == numbers.end();
}

std::string joined_cells(const Cells& row, const Indices& columns) {
  std::string text;
  for (const std::size_t i : columns)
    text.append(text.empty() ? "" : " ").append(i < row.size() ? row[i] : "");
  return text;
}

}  // namespace wavebench
