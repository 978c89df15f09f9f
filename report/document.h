// What a report says, apart from how it looks. Every string is plain text: the writers escape it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "report/figures.h"

namespace wavebench::page {

/// Shown by a sign as well as by a colour.
enum class Tone : std::uint8_t { plain, good, warning, bad };

struct Cell {
  std::string text;
  std::optional<double> order{};  ///< What the cell sorts by, if not by its text.
  std::string note{};             ///< Small print after the text.
  Tone tone = Tone::plain;
  std::vector<std::optional<double>> trend{};  ///< Drawn as a small line, in place of the text.
};

struct Column {
  enum Kind : std::uint8_t { name, text, prose, number };
  std::string title;
  Kind kind = number;
};

struct Table {
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows{};
};

/// A value and its spread.
struct Range {
  double value = 0;
  double low = 0;
  double high = 0;
};

/// A spread wider than this factor is taken for a stalled launch, which must not set the scale of a chart.
inline constexpr double stall_ratio = 5;

struct Axis {
  /// A linear axis starts at zero. One of sizes is logarithmic, with its ticks at sizes that were run.
  enum Scale : std::uint8_t { linear, log, sizes };
  std::string title;
  Format format;
  Scale scale = log;
  std::vector<std::string> categories{};  ///< If any, the names of the values 0, 1, ...
};

/// A style is a colour, a marker and a dash pattern together. This one is grey, for floors.
inline constexpr int floor_style = -1;

/// A line across a chart.
struct Reference {
  double value = 0;
  std::string label;
  double margin = 0;  ///< Values within a factor of 1 + margin of it are shaded.
};

struct ChartRow {
  std::string label;
  std::optional<Range> range{};  ///< Without one, the row is only its label and its note.
  std::string note{};
  int style = 0;
  Tone tone = Tone::plain;
  std::optional<Range> extended{};  ///< A larger value that includes `range`. Its excess is hatched.
};

/// A row for each value: a bar on a linear axis, and a marker on a logarithmic one.
struct RowChart {
  std::string title;
  std::string caption{};
  Axis axis{};
  std::vector<ChartRow> rows{};
  std::optional<Reference> reference{};
  std::string extension{};  ///< What the rows' `extended` values add.
};

struct Point {
  double x = 0;
  Range y;
  std::string label{};
};

struct Series {
  std::string name;
  int style = 0;
  std::vector<Point> points{};  ///< In the order in which they are joined.
};

struct Plot {
  std::string title;
  std::string caption{};
  Axis x{};
  Axis y{};
  std::vector<Series> series{};
  bool is_scatter = false;  ///< Its points are labelled, and not joined.
  /// The corners of a grey line that limits the series. Tables omit it, so the caption must describe it.
  std::vector<Point> bound{};
  std::vector<Reference> marks{};  ///< Upright lines at values of x. Tables omit these too.
};

struct MatrixCell {
  int shade = -1;  ///< From 0 for good to 4 for the worst. An empty cell has none.
  std::string text{};
  std::string tip{};
};

/// A grid of shaded cells.
struct Matrix {
  std::string title;
  std::string caption{};
  std::string corner{};  ///< What the columns are.
  std::vector<std::string> rows{};
  std::vector<std::string> columns{};
  std::vector<MatrixCell> cells{};    ///< Row by row.
  std::vector<std::string> shades{};  ///< What each means.
};

using Chart = std::variant<RowChart, Plot, Matrix>;

/// Shown side by side where there is room.
using Charts = std::vector<Chart>;

struct Note {
  std::string title;
  std::string detail{};
  Tone tone = Tone::plain;
  std::vector<std::string> items{};  ///< Folded away until they are asked for.
  std::string command{};             ///< Ours, and never from a file.
  std::string preview{};             ///< Stands for the items while they are folded away.
};

using Notes = std::vector<Note>;

using Block = std::variant<Table, Charts, Notes>;

struct Section {
  std::string id;
  std::string title;
  std::string introduction{};
  std::vector<Block> blocks{};  ///< Empty ones are left out, and so is a section without any others.
};

struct Answer {
  std::string question;
  std::string answer;
  std::string detail{};
  Tone tone = Tone::plain;
  std::string section{};  ///< The id of the section that has the evidence.
};

struct Document {
  std::string title;
  std::vector<std::string> facts{};  ///< The machine and the build, in brief.
  std::vector<Note> warnings{};      ///< What to know before believing the answers.
  std::vector<Answer> answers{};
  std::vector<Section> sections{};
  std::optional<Answer> verdict{};  ///< Comes before all else, and the warnings then follow the answers.
  std::vector<Note> reasons{};      ///< For the verdict.
};

}  // namespace wavebench::page
