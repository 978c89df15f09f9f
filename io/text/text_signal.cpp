// The first rows settle the dialect and the column. The rest streams through, so only the samples take
// memory.
#include "io/text/text_signal.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/text.h"
#include "io/text/text_columns.h"
#include "io/text/text_dialect.h"
#include "io/text/text_head.h"
#include "io/text/text_rows.h"
#include "io/text/text_times.h"

namespace wavebench {
namespace {

// A total, a mean and the like. More values than that are samples.
constexpr int most_footer_values = 8;

/// Turns cells into samples, and learns the decimal mark from the first that shows it.
class SampleParser {
 public:
  /// `doubts_points`: whether 1.234 may well be a thousand.
  SampleParser(const InputFile& file, Fill fill, bool doubts_points, std::optional<char> mark)
      : file_(file), fill_(fill), doubts_points_(doubts_points), mark_(mark) {}

  std::optional<double> number(std::string_view cell, std::int64_t line) {
    if (mark_) return parse_cell(cell, *mark_);
    const auto with_point = parse_cell(cell, '.');
    const auto with_comma = parse_cell(cell, ',');
    if (!with_point && !with_comma) return std::nullopt;
    if (cell.find_first_of(".,") == std::string_view::npos) return with_point;
    if (with_point && with_comma && (doubts_points_ || cell.find(',') != std::string_view::npos)) {
      refuse(line, "is ambiguous: " + quote_cell(cell) + " may be " + format_number(*with_point) +
                       " (give --decimal point) or " + format_number(*with_comma) +
                       " (give --decimal comma)");
    }
    mark_ = with_point ? '.' : ',';
    return with_point ? with_point : with_comma;
  }

  /// The sample for a cell that holds no finite number.
  double gap(std::string_view cell, std::int64_t line) const {
    const CellKind kind = kind_of(cell);
    const bool is_infinite = kind == CellKind::number && parse_cell(cell, mark_.value_or('.'));
    if (kind == CellKind::number && !is_infinite) {
      refuse(line, "has " + quote_cell(cell) + ", but the decimal mark is a " +
                       (mark_ == ',' ? "comma" : "point") + ": write every number the same way");
    }
    if (kind != CellKind::missing && !is_infinite)
      refuse(line, "has " + quote_cell(cell) + ", which is not a number");
    if (fill_ == Fill::refuse) {
      refuse(line, (cell.empty() ? "has a missing sample"
                                 : "has " + quote_cell(cell) + ", which is not a finite sample") +
                       ": fix it, or give --fill linear or --fill zero");
    }
    return std::numeric_limits<double>::quiet_NaN();
  }

  double sample(std::string_view cell, std::int64_t line) {
    const auto value = number(cell, line);
    return value && std::isfinite(*value) ? *value : gap(cell, line);
  }

  [[noreturn]] void refuse(std::int64_t line, const std::string& problem) const {
    file_.refuse("line " + std::to_string(line) + " " + problem);
  }

 private:
  const InputFile& file_;
  Fill fill_;
  bool doubts_points_;
  std::optional<char> mark_;
};

/// Takes one column from the rows of data. Every row that gives no sample is refused or noted.
class ColumnReader {
 public:
  ColumnReader(const TextTable& table, std::size_t column, char delimiter, const SampleParser& parser)
      : table_(table),
        column_(column),
        delimiter_(delimiter),
        parser_(parser),
        is_timed_(table.anchor != column && is_time_column(table.columns[table.anchor])) {}

  /// `cells` are those of `row`.
  void add(std::string_view row, std::span<const std::string_view> cells, std::int64_t line,
           PassedRows before) {
    cells_ = cells;
    if (is_label(before.has_blank)) return add_label(row, line);
    if (footer_line_ != 0) refuse_footer();
    if (!signal_.samples.empty()) {
      if (before.has_blank && first_blank_ == 0) first_blank_ = line;
      if (first_comment_ == 0) first_comment_ = before.first_comment;
    }
    if (cells_.size() != table_.columns.size()) check_width(line);
    if (is_timed_ && table_.anchor < cells_.size()) times_.add(cells_[table_.anchor], line);
    signal_.samples.push_back(parser_.sample(column_ < cells_.size() ? cells_[column_] : "", line));
  }

  SignalFile finish() {
    if (!times_.note().empty()) signal_.notes.push_back(times_.note());
    if (first_comment_ != 0 && !times_.would_show_a_gap()) {
      signal_.notes.push_back("comments among the samples, the first on line " +
                              std::to_string(first_comment_) + ", were passed over");
    }
    if (first_blank_ != 0 && !times_.would_show_a_gap()) {
      signal_.notes.push_back("blank rows, the first above line " + std::to_string(first_blank_) +
                              ", were not taken for missing samples");
    }
    if (footer_line_ != 0) {
      signal_.notes.push_back("the rows from line " + std::to_string(footer_line_) + ", " + footer_ +
                              ", were taken for a footer");
    }
    return std::move(signal_);
  }

 private:
  /// Words in the samples' own column are a damaged sample, unless a blank row or their shape sets them
  /// apart.
  bool is_label(bool follows_blank) const {
    const std::string_view anchor = table_.anchor < cells_.size() ? cells_[table_.anchor] : "";
    if ((!anchor.empty() && anchor[0] >= '0' && anchor[0] <= '9') || table_.is_data(cells_)) return false;
    return table_.anchor != column_ || follows_blank || footer_line_ != 0 || repeats_heading() ||
           cells_.size() != table_.columns.size();
  }

  bool repeats_heading() const {
    const auto& names = table_.columns[column_].names;
    return column_ < cells_.size() && std::find(names.begin(), names.end(), cells_[column_]) != names.end();
  }

  void add_label(std::string_view row, std::int64_t line) {
    if (repeats_heading()) {
      if (!heading_repeated_)
        signal_.notes.push_back("line " + std::to_string(line) + " repeats the heading; the samples go on");
      heading_repeated_ = true;
    } else if (footer_line_ == 0) {
      footer_line_ = line;
      footer_ = quote_cell(row);
    }
    const bool has_value = column_ < cells_.size() && kind_of(cells_[column_]) == CellKind::number;
    if (has_value && ++footer_values_ > most_footer_values) refuse_footer();
  }

  [[noreturn]] void refuse_footer() const {
    parser_.refuse(footer_line_, "has " + footer_ + " amid the samples: remove it, or start it with #");
  }

  /// A cell too many or too few may have moved the sample to another column.
  void check_width(std::int64_t line) const {
    const std::size_t width = table_.columns.size();
    bool is_safe = delimiter_ != blank_delimiter || (width == 2 && column_ == 1) || cells_.size() > width;
    for (std::size_t i = std::max(width, table_.heading_width); i < cells_.size(); ++i) {
      is_safe = is_safe && kind_of(cells_[i]) != CellKind::number;
    }
    if (is_safe) return;
    parser_.refuse(line, "has " + std::to_string(cells_.size()) + " cells where the other rows have " +
                             std::to_string(width));
  }

  const TextTable& table_;
  std::size_t column_;
  char delimiter_;
  SampleParser parser_;
  bool is_timed_;
  TimeSteps times_;
  std::span<const std::string_view> cells_;  ///< Of the row being added.
  SignalFile signal_;
  std::int64_t first_blank_ = 0;
  std::int64_t first_comment_ = 0;
  std::int64_t footer_line_ = 0;
  int footer_values_ = 0;
  std::string footer_;
  bool heading_repeated_ = false;
};

/// A channel for each reader, with each note once. No row may have a number beyond its first `most_cells`.
SignalFile read_columns(std::vector<ColumnReader>& readers, std::span<const HeadRow> first_rows,
                        PassedRows passed, RowReader& rest, char delimiter, std::size_t most_cells,
                        const InputFile& file) {
  Cells cells;
  const auto add = [&](std::string_view row, std::int64_t line, PassedRows before) {
    split_cells(row, delimiter, cells);
    for (std::size_t i = most_cells; i < cells.size(); ++i) {
      if (kind_of(cells[i]) != CellKind::number) continue;
      file.refuse("line " + std::to_string(line) + " has a number in column " + std::to_string(i + 1) +
                  ", which most rows lack: give every row a cell for each channel");
    }
    for (ColumnReader& reader : readers) reader.add(row, cells, line, before);
  };
  for (const HeadRow& row : first_rows) add(row.text, row.line, row.before);
  while (const auto row = rest.next()) {
    if (!passed.take(*row, rest.line())) add(*row, rest.line(), std::exchange(passed, {}));
  }
  std::vector<std::vector<double>> channels;
  std::vector<std::string> notes;
  for (ColumnReader& reader : readers) {
    SignalFile column = reader.finish();
    channels.push_back(std::move(column.samples));
    if (channels.back().size() != channels.front().size()) file.refuse("has columns of different lengths");
    for (const std::string& note : column.notes) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  SignalFile signal = join_channels(std::move(channels));
  signal.notes = std::move(notes);
  return signal;
}

/// The column's own cells speak first. Dates such as 1.2 or 01.2020 in other columns must not.
std::optional<char> decimal_mark(const TextTable& table, std::size_t column) {
  std::optional<char> mark = find_decimal_mark(table.columns[column].cells);
  for (const TextColumn& other : table.columns) {
    if (!mark && find_decimal_mark(other.cells) == ',') mark = ',';
  }
  return mark;
}

/// "month,sst" above "1950-01,23,84": decimal commas that were not quoted.
void check_heading(const TextTable& table, const InputFile& file) {
  const TextColumn& last = table.columns.back();
  if (table.heading_width < 2 || table.heading_width >= table.columns.size() ||
      last.kind != CellKind::number || !std::all_of(last.cells.begin(), last.cells.end(), has_only_digits)) {
    return;
  }
  file.refuse("has " + std::to_string(table.heading_width) + " names above " +
              std::to_string(table.columns.size()) +
              " columns: if it has decimal commas, quote the numbers or part the cells with semicolons");
}

/// The row above the data is a heading by its first cell. A value in it may yet be a sample whose time is
/// damaged.
std::optional<std::string> doubt_about_heading(const Head& head, std::span<const Cells> above,
                                               std::size_t column, const InputFile& file) {
  if (above.empty() || column >= above.back().size()) return std::nullopt;
  const auto kind_in = [&](const Cells& row) { return kind_of(row[column]); };
  // With no time beside it, a unit under a name, or "5 V", cannot be told from a damaged first sample.
  const bool stands_alone =
      above.back().size() == 1 && (above.size() > 1 || above.back()[0].find_first_of("0123456789") == 0);
  if (kind_in(above.back()) != CellKind::number && above.back()[column] != "-" && !stands_alone)
    return std::nullopt;
  const HeadRow& row = head.rows[above.size() - 1];
  const std::string place = "line " + std::to_string(row.line) + ", " + quote_cell(row.text) + ", ";
  if (above.size() > 1 && kind_in(above.back()) == CellKind::number) {
    const Cells& before = above[above.size() - 2];
    if (before.size() == above.back().size() && kind_in(before) == CellKind::text) {
      file.refuse(place + "is neither a heading nor a row like the others: fix it, or start it with #");
    }
  }
  return place + "was taken for a heading";
}

/// As the heading that pandas gives to columns without names.
bool counts_from_zero(const Cells& row) {
  std::size_t next = 0;
  return row.size() > 2 &&
         std::ranges::all_of(row, [&](std::string_view cell) { return cell == std::to_string(next++); });
}

std::string channels_note(const TextTable& table, const std::vector<std::size_t>& channels) {
  std::vector<std::size_t> others;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (!std::ranges::binary_search(channels, i)) others.push_back(i);
  }
  return "the channels are the columns " + column_labels(table, channels) +
         (others.empty() ? "" : "; left out as times or not numbers: " + column_labels(table, others));
}

/// A file that is one row of numbers, as MATLAB writes a row vector.
SignalFile read_row(const Cells& row, std::int64_t line, SampleParser parser) {
  SignalFile signal;
  for (const std::string_view& cell : row) {
    if (&cell != &row.back() || !cell.empty()) signal.samples.push_back(parser.sample(cell, line));
  }
  return signal;
}

}  // namespace

SignalFile read_text_signal(InputFile& file, const SignalOptions& options) {
  RowReader reader(file, options.encoding);
  Head head = read_head(reader, file);
  if (head.rows.empty()) return {};

  Cells texts;
  for (const HeadRow& row : head.rows) texts.emplace_back(row.text);
  const auto [delimiter, guess] = head.declared_delimiter && !options.delimiter
                                      ? Delimiter{*head.declared_delimiter}
                                      : find_delimiter(texts, options, file);
  std::vector<Cells> rows(texts.size());
  for (std::size_t i = 0; i < rows.size(); ++i) split_cells(texts[i], delimiter, rows[i]);
  if (rows.size() == 1 && rows[0].size() > 2 && options.column.empty() &&
      kind_of(rows[0][0]) == CellKind::number) {
    const auto mark = options.decimal ? options.decimal : find_decimal_mark(rows[0]);
    return read_row(rows[0], head.rows[0].line,
                    {file, options.fill, points_may_group(rows[0], delimiter), mark});
  }

  Cells comment;
  split_cells(head.comment, delimiter, comment);
  TextTable table = find_table(rows);
  const auto above = std::span(rows).first(table.first_data_row);
  name_columns(above, comment, delimiter, table);
  if (table.first_data_row == rows.size()) {
    file.refuse("has no samples: no row from " + quote_cell(texts[0]) + " on holds a number");
  }
  if (delimiter == ',') check_heading(table, file);
  const std::vector<std::size_t> columns = options.all_channels
                                               ? choose_all_columns(table, file)
                                               : std::vector{choose_column(table, options.column, file)};
  const std::size_t column = columns.front();
  const auto doubt = doubt_about_heading(head, above, column, file);

  std::vector<ColumnReader> readers;
  for (const std::size_t index : columns) {
    const auto mark = options.decimal ? options.decimal : decimal_mark(table, index);
    const bool doubts_points = points_may_group(table.columns[index].cells, delimiter);
    readers.emplace_back(table, index, delimiter, SampleParser(file, options.fill, doubts_points, mark));
  }
  SignalFile signal =
      read_columns(readers, std::span(head.rows).subspan(table.first_data_row), head.after, reader, delimiter,
                   options.all_channels ? table.columns.size() : SIZE_MAX, file);
  if (doubt) signal.notes.push_back(*doubt);
  if (!guess.empty()) signal.notes.push_back(guess);
  if (table.has_row_labels && !options.column.empty()) {
    signal.notes.push_back("read column " + column_label(table, column) +
                           "; the heading lacks a name, which was taken to be the first");
  }
  const auto is_numeric = [](const TextColumn& other) { return other.kind == CellKind::number; };
  if (above.empty() && counts_from_zero(rows.front())) {
    signal.notes.push_back("line " + std::to_string(head.rows.front().line) +
                           " counts 0, 1, 2 and was read as samples: if it is a heading, start it with #");
  }
  if (options.all_channels) {
    signal.notes.push_back(channels_note(table, columns));
  } else if (options.column.empty() &&
             std::count_if(table.columns.begin(), table.columns.end(), is_numeric) > 1) {
    signal.notes.push_back("read column " + column_label(table, column) +
                           "; the other numbers look like times");
  }
  return signal;
}

}  // namespace wavebench
