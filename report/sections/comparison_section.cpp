#include <algorithm>
#include <cmath>

#include "compare/comparison_wording.h"
#include "core/text.h"
#include "report/sections/sections.h"
#include "results/terminal_table.h"

namespace wavebench::page {
namespace {

constexpr std::size_t most_charted = 16;

/// Gives each case's verdict, with no green for a gain that was not shown.
struct Judge {
  const Source& base;
  const Run& run;

  bool is_partial() const { return run.is_partial || base.results.is_partial(); }

  Cell operator()(const CaseComparison& item) const {
    const std::string text = to_string(item.verdict) + (item.gated ? "" : ", not gated");
    if (item.changed_while_throttled()) {
      return {.text = text + ", throttled",
              .tone = item.verdict == SpeedVerdict::slower ? Tone::bad : Tone::warning};
    }
    if (item.verdict == SpeedVerdict::slower)
      return {.text = text, .tone = item.gated ? Tone::bad : Tone::warning};
    if (const Case* now = run.cases.find(item.name); now != nullptr && now->is_implausible())
      return {.text = text + ", " + implausible_note, .tone = Tone::warning};
    return {.text = text,
            .tone = item.verdict == SpeedVerdict::faster && !is_partial() ? Tone::good : Tone::plain};
  }
};

/// What was decided to have changed comes first, and then the largest changes.
std::vector<const CaseComparison*> by_importance(const Comparison& comparison) {
  std::vector<const CaseComparison*> cases;
  cases.reserve(comparison.cases.size());
  for (const CaseComparison& item : comparison.cases) cases.push_back(&item);
  std::ranges::stable_sort(cases, std::greater(), [](const CaseComparison* item) {
    const double size = std::abs(std::log(item->ratio));
    return std::tuple(item->verdict == SpeedVerdict::slower, item->verdict == SpeedVerdict::faster,
                      std::isnan(size) ? 0 : size);
  });
  return cases;
}

RowChart change_chart(const Comparison& comparison, const Judge& judge) {
  std::vector<const CaseComparison*> cases = by_importance(comparison);
  RowChart chart{
      .title = "Largest changes",
      .caption = "Below 1 is faster. The spread is the 95% confidence interval, where there is one.",
      .axis = {"new time over old time", times_text},
      .reference = Reference{
          1, "within the threshold of " + without_trailing_zeros(percent_text(comparison.options.threshold)),
          comparison.options.threshold}};
  cases.resize(std::min(cases.size(), most_charted));
  for (const CaseComparison* item : cases) {
    const Interval interval = item->interval.value_or(Interval{item->ratio, item->ratio});
    const int style =
        item->verdict == SpeedVerdict::slower ? 1 : (item->verdict == SpeedVerdict::faster ? 2 : 0);
    const Cell verdict = judge(*item);
    chart.rows.push_back(
        {item->name, Range{item->ratio, interval.low, interval.high}, verdict.text, style, verdict.tone});
  }
  return chart;
}

Table change_table(const Comparison& comparison, const Judge& judge) {
  Table table{"Comparison",
              {{"case", Column::name},
               {"change"},
               {"verdict", Column::text},
               {"95% interval"},
               {"old"},
               {"new"},
               {"why", Column::prose}}};
  for (const CaseComparison* item : by_importance(comparison)) {
    const auto& interval = item->interval;
    table.rows.push_back(
        {{item->name},
         {change_text(item->ratio), item->ratio},
         judge(*item),
         interval ? Cell{change_text(interval->low) + " to " + change_text(interval->high), interval->low}
                  : Cell{},
         {seconds_text(item->base_seconds), item->base_seconds},
         {seconds_text(item->new_seconds), item->new_seconds},
         {describe_doubts(*item)}});
  }
  return table;
}

Notes other_changes(const Comparison& comparison) {
  Notes block;
  const auto add = [&](const char* what, Tone tone, const std::vector<std::string>& items) {
    if (items.empty()) return;
    block.push_back({.title = count_text(items.size(), "case") + " " + what,
                     .tone = tone,
                     .items = items,
                     .preview = list_text(items, 1)});
  };
  const auto growth = [](const ErrorGrowth& item) {
    return item.name + ": error ratio " + number_text(item.base_error_ratio) + " to " +
           number_text(item.new_error_ratio);
  };
  add("newly failed", Tone::bad, with_reasons(comparison.newly_failed));
  add("less accurate", Tone::bad, texts_of(comparison.less_accurate, growth));
  add("still failing", Tone::warning, with_reasons(comparison.still_failed));
  add("missing", Tone::warning, comparison.missing);
  add("newly skipped", Tone::warning, with_reasons(comparison.newly_skipped));
  add("added", Tone::plain, comparison.added);
  if (!comparison.advice.empty()) block.push_back({"Inconclusive cases", join(comparison.advice, " ")});
  return block;
}

}  // namespace

Answer comparison_answer(const Comparison& comparison, const Source& base, const Run& run) {
  const auto answer = [&](const char* text, Tone tone, const char* doubt = "") {
    return Answer{"Did it get worse since " + base.name + "?", text, doubt + headline(comparison), tone,
                  "comparison"};
  };
  const auto is_open = [](const CaseComparison& item) {
    return item.verdict == SpeedVerdict::inconclusive && item.gated;
  };
  if (outcome(comparison) == GateOutcome::failed) return answer("Worse", Tone::bad);
  if (outcome(comparison) == GateOutcome::undecided) return answer("Cannot tell", Tone::warning);
  if (Judge{base, run}.is_partial())
    return answer("Cannot tell", Tone::warning, "One of the runs is partial. ");
  if (!run.where(&Case::is_implausible).empty())
    return answer("Cannot tell", Tone::warning, "A time is far below the floor. ");
  if (std::ranges::any_of(comparison.cases, is_open)) return answer("No slowdown found", Tone::plain);
  return answer("No worse", Tone::good);
}

std::vector<Note> difference_warnings(const Comparison& comparison, const Source& base, const Source& next) {
  std::vector<Note> notes;
  const auto add = [&](const std::string& title, const std::vector<std::string>& lines) {
    if (!lines.empty()) notes.push_back({title, join(lines, "; "), Tone::warning});
  };
  std::vector<std::string> fields;
  for (const ContextDifference& item : comparison.differences) {
    if (!is_of_the_platform(item))
      fields.push_back(item.field + ": " + item.base_value + " → " + item.new_value);
  }
  add("The MPI library or the platform differs from " + base.name + " to " + next.name,
      platform_changes(comparison));
  add(base.name + " and " + next.name + " were not recorded alike", fields);
  return notes;
}

Section comparison_section(const Comparison& comparison, const Source& base, const Source& next,
                           const Run& run) {
  Section section{"comparison", "Comparison",
                  "From " + base.name + " to " + next.name + ", by the tests of wavebench compare. " +
                      headline(comparison)};
  section.blocks.emplace_back(other_changes(comparison));
  if (comparison.cases.empty()) return section;
  section.blocks.emplace_back(Charts{change_chart(comparison, {base, run})});
  section.blocks.emplace_back(change_table(comparison, {base, run}));
  return section;
}

}  // namespace wavebench::page
