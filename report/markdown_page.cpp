#include <algorithm>
#include <array>

#include "core/text.h"
#include "report/chart_table.h"
#include "report/writers.h"
#include "results/markup_text.h"

namespace wavebench::page {
namespace {

// Leading spaces would start a code block, and spaces next to a ** would undo it.
std::string escaped(const std::string& text) { return markdown_text(trim(plain_text(text))); }

std::string sign(Tone tone) {
  constexpr std::array signs{"", "✓ ", "⚠ ", "✗ "};
  return signs.at(static_cast<std::size_t>(tone));
}

std::string bold(Tone tone, const std::string& text) {
  const std::string content = escaped(text);
  return sign(tone) + (content.empty() ? "" : "**" + content + "**");
}

std::string paragraph(const std::string& text) { return text.empty() ? "" : escaped(text) + "\n\n"; }

std::string cell_markdown(const Cell& cell) {
  return sign(cell.tone) + escaped(with_note(cell.text, cell.note));
}

std::string table_line(const std::vector<std::string>& cells) { return "| " + join(cells, " | ") + " |\n"; }

std::string block_markdown(const Table& table) {
  std::vector<std::string> titles;
  std::vector<std::string> rules;
  for (const Column& column : table.columns) {
    titles.push_back(escaped(column.title));
    rules.emplace_back(column.kind == Column::number ? "--:" : "---");
  }
  std::string text = table_line(titles) + table_line(rules);
  for (const std::vector<Cell>& row : table.rows) text += table_line(texts_of(row, cell_markdown));
  return text + "\n";
}

std::string block_markdown(const Notes& block) {
  std::string text;
  for (const Note& note : block) {
    text += "- " + bold(note.tone, note.title);
    if (!note.detail.empty()) text += ": " + escaped(note.detail);
    if (!note.command.empty()) text += " `" + note.command + "`";
    text += "\n";
    for (const std::string& item : note.items) text += "  - " + escaped(item) + "\n";
  }
  return text.empty() ? text : text + "\n";
}

std::string chart_markdown(const RowChart& chart) {
  const bool names_value = chart.reference && chart.reference->margin == 0;
  return paragraph(chart.caption) + (names_value ? paragraph(chart.reference->label) : "") +
         block_markdown(chart_table(chart));
}

std::string chart_markdown(const Plot& plot) {
  return paragraph(plot.caption) +
         (plot.is_scatter ? "" : paragraph("The cells give the " + plot.y.title + ".")) +
         block_markdown(chart_table(plot));
}

std::string chart_markdown(const Matrix& matrix) {
  const Table table = chart_table(matrix);
  if (table.rows.empty()) return paragraph("It is too large for a table. The HTML report draws it.");
  return paragraph(matrix.caption) + block_markdown(table);
}

std::string block_markdown(const Charts& block) {
  std::string text;
  for (const Chart& chart : block) {
    text += std::visit(
        [](const auto& drawn) { return "### " + escaped(drawn.title) + "\n\n" + chart_markdown(drawn); },
        chart);
  }
  return text;
}

}  // namespace

std::string to_markdown(const Document& document) {
  std::string text = "# " + escaped(document.title) + "\n\n" + paragraph(join(document.facts, " · "));
  const std::optional<Answer>& verdict = document.verdict;
  if (verdict)
    text += "## " + sign(verdict->tone) + escaped(verdict->answer) + "\n\n" + paragraph(verdict->detail);
  Notes reasons = document.reasons;
  for (Note& reason : reasons)
    reason.items.clear();  // They cannot be folded away, and the sections have them.
  text += block_markdown(verdict ? reasons : document.warnings);
  Table answers{"Answers", {{"question", Column::text}, {"answer", Column::text}, {"detail", Column::prose}}};
  for (const Answer& answer : document.answers) {
    answers.rows.push_back(
        {{answer.question}, {.text = answer.answer, .tone = answer.tone}, {answer.detail}});
  }
  text += block_markdown(answers) + (verdict ? block_markdown(document.warnings) : "");
  for (const Section& section : document.sections) {
    text += "## " + escaped(section.title) + "\n\n" + paragraph(section.introduction);
    for (const Block& block : section.blocks) {
      text += std::visit([](const auto& content) { return block_markdown(content); }, block);
    }
  }
  text.pop_back();
  return text;
}

}  // namespace wavebench::page
