// The first rows settle the dialect and the columns. The rest streams through, so only the samples and their
// times take memory.
#include "io/text/text_signal.h"

#include <algorithm>

#include "core/text.h"
#include "io/text/sample_parser.h"
#include "io/text/text_columns.h"
#include "io/text/text_dialect.h"
#include "io/text/text_rows.h"
#include "io/times/time_order.h"

namespace wavebench {
namespace {

// A total, a mean and the like. More values than that are samples.
constexpr int most_footer_values = 8;

using std::to_string;

/// Takes the chosen columns from the rows of data. Every row that gives no sample is refused or noted.
class TableReader {
 public:
  TableReader(const TextTable& table, const ColumnRoles& roles, char delimiter, const SignalOptions& options,
              const InputFile& file)
      : table_(table),
        roles_(roles),
        column_(roles.samples[0]),
        delimiter_(delimiter),
        options_(options),
        file_(file),
        times_(roles.time_unit),
        channels_(roles.samples.size()) {
    for (const std::size_t column : roles.samples)
      parsers_.emplace_back(table, column, delimiter, options, file);
  }

  void add(const Row& row, const Cells& cells) {
    if (is_label(row, cells)) return add_label(row, cells);
    if (footer_) refuse_footer();
    if (!channels_[0].empty()) {
      if (row.follows_blank && first_blank_ == 0) first_blank_ = row.line;
      if (first_comment_ == 0) first_comment_ = row.comment_line;
    }
    if (cells.size() != table_.columns.size()) check_width(row, cells);
    if (!roles_.time.empty())
      times_.add(joined_cells(cells, roles_.time), joined_cells(cells, roles_.labels), row.line);
    for (std::size_t i = 0; i < parsers_.size(); ++i)
      channels_[i].push_back(parsers_[i].sample(cells, row.line));
  }

  SignalFile finish(std::vector<std::string> first_notes) {
    SignalFile signal = join_channels(std::move(channels_));
    std::vector<std::string>& notes = signal.notes = std::move(first_notes);
    for (const SampleParser& parser : parsers_) parser.finish(notes);
    const std::size_t other_notes = notes.size();
    const bool would_show_a_gap = times_.apply(options_, file_, signal);
    if (notes.size() > other_notes && !roles_.time_advice.empty()) notes.push_back(roles_.time_advice);
    if (first_comment_ != 0 && !would_show_a_gap)
      notes.push_back("comments among the samples, the first on line " + to_string(first_comment_) +
                      ", were passed over");
    if (first_blank_ != 0 && !would_show_a_gap)
      notes.push_back("blank rows, the first above line " + to_string(first_blank_) +
                      ", were not taken for missing samples");
    if (second_heading_ != 0)
      notes.push_back("line " + to_string(second_heading_) + " repeats the heading; the samples go on");
    if (footer_)
      notes.push_back("the rows from line " + to_string(footer_->line) + ", " + quote_cell(footer_->text) +
                      ", were taken for a footer");
    return signal;
  }

 private:
  /// Words in the samples' own column are a damaged sample, unless a blank row or their shape sets them
  /// apart.
  bool is_label(const Row& row, const Cells& cells) const {
    const std::string_view anchor = table_.anchor < cells.size() ? cells[table_.anchor] : "";
    if ((!anchor.empty() && anchor[0] >= '0' && anchor[0] <= '9') || table_.is_data(cells)) return false;
    return table_.anchor != column_ || row.follows_blank || footer_ || repeats_heading(cells) ||
           cells.size() != table_.columns.size();
  }

  bool repeats_heading(const Cells& cells) const {
    return column_ < cells.size() && std::ranges::count(table_.columns[column_].names, cells[column_]) > 0;
  }

  void add_label(const Row& row, const Cells& cells) {
    if (repeats_heading(cells)) {
      if (second_heading_ == 0) second_heading_ = row.line;
      return;
    }
    if (!footer_) footer_ = row;
    if (column_ < cells.size() && is_number(cells[column_]) && ++footer_values_ > most_footer_values)
      refuse_footer();
  }

  [[noreturn]] void refuse_footer() const {
    file_.refuse("line " + to_string(footer_->line) + " has " + quote_cell(footer_->text) +
                 " amid the samples: remove it, or start it with #");
  }

  /// A cell too many or too few may have moved a sample to another column.
  void check_width(const Row& row, const Cells& cells) const {
    const std::size_t width = table_.columns.size();
    bool is_safe = delimiter_ != blank_delimiter || (width == 2 && column_ == 1) || cells.size() > width;
    for (std::size_t i = std::max(width, options_.all_channels ? 0 : table_.heading_width); i < cells.size();
         ++i) {
      if (kind_of(cells[i], false) != CellKind::number) continue;
      is_safe = false;
      if (options_.all_channels) {
        file_.refuse("line " + to_string(row.line) + " has a number in column " + to_string(i + 1) +
                     ", which most rows lack: give every row a cell for each channel");
      }
    }
    if (!is_safe)
      file_.refuse("line " + to_string(row.line) + " has " + to_string(cells.size()) +
                   " cells where the other rows have " + to_string(width));
  }

  const TextTable& table_;
  const ColumnRoles& roles_;
  std::size_t column_;  ///< The first that is read.
  char delimiter_;
  const SignalOptions& options_;
  const InputFile& file_;
  TimeOrder times_;
  std::vector<SampleParser> parsers_;
  std::vector<std::vector<double>> channels_;
  std::int64_t first_blank_ = 0;
  std::int64_t first_comment_ = 0;
  std::int64_t second_heading_ = 0;
  std::optional<Row> footer_;
  int footer_values_ = 0;
};

/// Refuses or notes a row that may be on the wrong side of the start of the data.
void check_heading(const Head& head, std::span<const Cells> rows, const TextTable& table, std::size_t column,
                   const InputFile& file, std::vector<std::string>& notes) {
  const std::size_t first = table.first_data_row;
  // As pandas names columns. A narrow table may well start so, unless all that follows has decimals.
  const bool is_numbered =
      std::string_view("0 1 2 ").starts_with(std::string(trim(joined_cells(rows[0], {0, 1, 2}))) + " ");
  if (first == 0 && is_numbered &&
      (rows[0].size() > 2 || (rows.size() > 2 && std::ranges::none_of(rows[1], has_only_digits))))
    notes.push_back("line " + to_string(head.rows[0].line) +
                    " counts 0, 1, 2... as a heading from pandas does, but was read as samples: if it is a "
                    "heading, start it with #");
  if (first == 0 || column >= rows[first - 1].size()) return;
  const Cells& heading = rows[first - 1];
  const std::string place =
      "line " + to_string(head.rows[first - 1].line) + ", " + quote_cell(head.rows[first - 1].text) + ", ";
  const bool has_value = kind_of(heading[column], table.columns[column].has_units) == CellKind::number;
  if (has_value && first > 1 && rows[first - 2].size() == heading.size() && is_text(rows[first - 2][column]))
    file.refuse(place + "is neither a heading nor a row like the others: fix it, or start it with #");
  // With no time beside it, a unit under a name, or "5 V", cannot be told from a damaged first sample.
  const bool stands_alone = heading.size() == 1 && (first > 1 || heading[0].find_first_of("0123456789") == 0);
  if (has_value || heading[column] == "-" || stands_alone) notes.push_back(place + "was taken for a heading");
}

/// The samples of a file that is one row of three numbers or more, as MATLAB writes a row vector. A title and
/// a label may come first.
std::optional<SignalFile> read_row(std::span<const Cells> rows, std::int64_t line, char delimiter,
                                   const SignalOptions& options, const InputFile& file) {
  const Cells& row = rows.back();
  const auto is_title = [&](const Cells& other) {
    return 2 * (other.size() - std::ranges::count(other, "")) < row.size();
  };
  const auto first = std::ranges::find_if(row, [&](const std::string_view& cell) {
    return is_number(cell) || is_missing(cell) ||
           (&cell != row.data() && cell.find_first_of("0123456789") != cell.npos);
  });
  if (row.end() - first < 3 || !std::all_of(rows.begin(), rows.end() - 1, is_title) ||
      !std::any_of(first + 2, row.end(), is_number) ||
      (!options.column.empty() && (first == row.begin() || fold_case(options.column) != fold_case(row[0]))))
    return std::nullopt;
  const TextTable table{{{CellKind::number, false, {}, {first, row.end() - (row.back().empty() ? 1 : 0)}}}};
  SampleParser parser(table, 0, delimiter, options, file);
  SignalFile signal;
  for (const std::string_view cell : table.columns[0].cells)
    signal.samples.push_back(parser.sample({cell}, line));
  parser.finish(signal.notes);
  if (rows.size() > 1 || first != row.begin())
    signal.notes.push_back("the samples lie along line " + to_string(line) + ", from " + quote_cell(*first) +
                           " on");
  return signal;
}

}  // namespace

SignalFile read_text_signal(InputFile& file, const SignalOptions& options) {
  RowReader reader(file, options.encoding);
  const Head head = reader.read_head();
  if (head.rows.empty()) return {};

  std::vector<std::string> notes;
  Cells texts;
  for (const Row& row : head.rows) texts.emplace_back(row.text);
  const std::optional<char> given = options.delimiter ? options.delimiter : head.delimiter;
  const char delimiter = given ? *given : find_delimiter(texts, options, file, notes);
  Cells missing_words(options.missing.begin(), options.missing.end());
  std::erase_if(missing_words,
                [](std::string_view word) { return kind_of(word, false) == CellKind::number; });
  const auto split_row = [&](std::string_view text, Cells& cells) {
    split_cells(text, delimiter, cells);
    for (const std::string_view word : missing_words) std::ranges::replace(cells, word, "NA");
  };
  std::vector<Cells> rows(texts.size());
  for (std::size_t i = 0; i < rows.size(); ++i) split_row(texts[i], rows[i]);
  if (head.is_whole_file) {
    if (auto signal = read_row(rows, head.rows.back().line, delimiter, options, file))
      return std::move(*signal);
  }

  Cells cells;
  split_cells(head.comment, delimiter, cells);
  const TextTable table = find_table(rows, cells, delimiter);
  const std::size_t width = table.columns.size();
  if (table.first_data_row == rows.size())
    file.refuse("has no samples: no row from " + quote_cell(texts[0]) + " on holds a number");
  // "month,sst" above "1950-01,23,84": decimal commas that were not quoted.
  if (delimiter == ',' && table.heading_width >= 2 && table.heading_width < width &&
      table.columns.back().kind == CellKind::number &&
      std::ranges::all_of(table.columns.back().cells, has_only_digits)) {
    file.refuse(
        "has " + to_string(table.heading_width) + " names above " + to_string(width) +
        " columns: if it has decimal commas, quote the numbers or separate the cells with semicolons");
  }
  const ColumnRoles roles = choose_columns(table, options, file, notes);
  check_heading(head, rows, table, roles.samples[0], file, notes);

  TableReader samples(table, roles, delimiter, options, file);
  for (std::size_t i = table.first_data_row; i < rows.size(); ++i) samples.add(head.rows[i], rows[i]);
  for (Row row; reader.next(row);) {
    split_row(row.text, cells);
    samples.add(row, cells);
  }
  return samples.finish(std::move(notes));
}

}  // namespace wavebench
