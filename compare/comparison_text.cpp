// A comparison for people: in a terminal, and as Markdown.
#include <algorithm>

#include "compare/comparison_output.h"
#include "compare/comparison_wording.h"
#include "compare/titled_list.h"
#include "compare/verdict_rule.h"
#include "core/text.h"
#include "core/wording.h"
#include "results/markup_text.h"
#include "results/terminal_table.h"

namespace wavebench {
namespace {

using List = TitledList;
using Row = std::vector<std::string>;

Row headings() { return {"case", "base", "new", "change", "95% interval", "samples"}; }

Row cells(const CaseComparison& item) {
  const std::string samples = std::to_string(item.base_samples);
  return {item.name,
          format_seconds(item.base_seconds),
          format_seconds(item.new_seconds),
          item.base_seconds > 0 && item.new_seconds > 0 ? format_change(item.ratio) : "",
          describe_interval(item),
          item.base_samples == item.new_samples ? samples : samples + "/" + std::to_string(item.new_samples)};
}

std::vector<List> failure_lists(const Comparison& comparison) {
  List less_accurate{"Less accurate", {}};
  for (const ErrorGrowth& item : comparison.less_accurate) {
    less_accurate.lines.push_back(item.name + ": " + describe(item));
  }
  return {{"Worse counters", counters_judged(comparison, CounterVerdict::worse)},
          {"Newly failed", with_reasons(comparison.newly_failed)},
          less_accurate};
}

std::vector<List> other_lists(const Comparison& comparison) {
  return {{"Missing counters", counters_judged(comparison, CounterVerdict::missing)},
          {"Inconclusive counters", counters_judged(comparison, CounterVerdict::inconclusive)},
          {"Better counters", counters_judged(comparison, CounterVerdict::better)},
          {"Added counters", counters_judged(comparison, CounterVerdict::added)},
          {"Added", comparison.added},
          {"Missing", comparison.missing},
          {"Newly skipped", with_reasons(comparison.newly_skipped)},
          {"Failed before too", with_reasons(comparison.still_failed)}};
}

std::string terminal_cases(const Comparison& comparison) {
  if (comparison.cases.empty()) return "";
  std::vector<Row> rows{headings()};
  Row verdicts{"verdict"};
  for (const CaseComparison& item : comparison.cases) {
    rows.push_back(cells(item));
    rows.back().front() = plain_text(item.name);
    const std::string verdict = item.verdict == SpeedVerdict::slower ? "SLOWER" : to_string(item.verdict);
    verdicts.push_back(with_note(with_note(verdict, describe_doubts(item)),
                                 describe_own_threshold(item, comparison.options)));
  }
  const std::string aligned = align_columns(rows);
  const std::vector<std::string_view> lines = split(aligned, '\n');
  std::string text;
  for (std::size_t i = 0; i < rows.size(); ++i) text.append(lines[i]).append("  " + verdicts[i] + "\n");
  return text + "\n" + describe_method(comparison) + "\n\n";
}

std::string markdown_cases(const Comparison& comparison, SpeedVerdict verdict, const std::string& title) {
  const std::vector<const CaseComparison*> cases = cases_judged(comparison, verdict);
  if (cases.empty()) return "";
  const bool has_reasons =
      verdict == SpeedVerdict::inconclusive || std::ranges::any_of(cases, &CaseComparison::gross);
  std::vector<std::string> lines;
  for (const CaseComparison* item : cases) {
    Row row = cells(*item);
    row.front() = with_note(with_note(markdown_cell(item->name), describe_throttling(*item)),
                            describe_own_threshold(*item, comparison.options));
    if (has_reasons) row.push_back(item->reason);
    lines.push_back("| " + join(row, " | ") + " |");
  }
  const std::string table = "| " + join(headings(), " | ") + (has_reasons ? " | why |\n" : " |\n") +
                            "|---|--:|--:|--:|--:|--:|" + (has_reasons ? "---|\n" : "\n") + fitted(lines);
  if (verdict != SpeedVerdict::unchanged) return "**" + title + "**\n\n" + table;
  return "<details><summary>" + title + ": " + count_text(cases.size(), "case") + "</summary>\n\n" + table +
         "</details>\n\n";
}

}  // namespace

std::string comparison_table(const Comparison& comparison) {
  std::string text;
  for (const List& list : opening_lists(comparison)) text += terminal_list(list.title, list.lines);
  text += terminal_cases(comparison);
  text += terminal_list("Unchanged counters", counters_judged(comparison, CounterVerdict::unchanged));
  for (const List& list : other_lists(comparison)) text += terminal_list(list.title, list.lines);
  // What fails the gate comes last, where the end of a log shows it.
  const auto change = [](const CaseComparison* item) {
    return with_note(item->name, describe_doubts(*item)) + ": " + describe_change(*item);
  };
  text += terminal_list("Slower", texts_of(cases_judged(comparison, SpeedVerdict::slower), change));
  for (const List& list : failure_lists(comparison)) text += terminal_list(list.title, list.lines);
  for (const std::string& sentence : comparison.advice) text += sentence + "\n\n";
  return text + headline(comparison) + "\n";
}

std::string comparison_markdown(const Comparison& comparison) {
  std::string text = "### Benchmark comparison\n\n";
  for (const List& list : opening_lists(comparison)) text += markdown_list(list);
  text += "**" + headline(comparison) + "**\n\n";
  for (const List& list : failure_lists(comparison)) text += markdown_list(list);
  text += markdown_cases(comparison, SpeedVerdict::slower, "Slower");
  text += markdown_cases(comparison, SpeedVerdict::faster, "Faster");
  text += markdown_cases(comparison, SpeedVerdict::inconclusive, "Inconclusive");
  for (const std::string& sentence : comparison.advice) text += markdown_text(sentence) + "\n\n";
  for (const List& list : other_lists(comparison)) text += markdown_list(list);
  text += markdown_cases(comparison, SpeedVerdict::unchanged, "Unchanged");
  return text + describe_method(comparison) + "\n";
}

}  // namespace wavebench
