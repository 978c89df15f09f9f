// The first screen of the report that `wavebench accept` writes, and its table of limits.
#include <algorithm>
#include <array>

#include "compare/comparison_wording.h"
#include "compare/limit_output.h"
#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

Tone tone_of(Criterion::State state) {
  return std::array{Tone::good, Tone::warning, Tone::warning, Tone::bad}.at(static_cast<std::size_t>(state));
}

std::string as_sentence(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

std::string evidence_of(const Criterion& item) {
  using enum Criterion::Topic;
  if (item.topic == limits) return "limits";
  if (item.topic == findings) return "findings";
  if (item.topic == links) return "links";
  if (item.state == Criterion::State::failed) return "failures";
  return item.topic == data ? "conformance" : "cases";
}

}  // namespace

void lead_with_verdict(Document& document, const Acceptance& acceptance) {
  // The first screen has room for one fault of each criterion, in a line or two.
  constexpr std::size_t most_fault_bytes = 300;
  document.title = "MPI acceptance";
  document.verdict = {"Is this machine accepted?", acceptance.verdict(), as_sentence(acceptance.grounds()),
                      tone_of(acceptance.state())};
  document.answers.clear();
  for (const Criterion& item : acceptance.criteria) {
    const Tone tone = tone_of(item.state);
    document.answers.push_back(
        {item.question, item.answer, as_sentence(item.detail), tone, evidence_of(item)});
    if (item.faults.empty()) continue;
    Note& reason = document.reasons.emplace_back(
        Note{as_sentence(item.causes.front()), abridged(item.faults.front(), most_fault_bytes), tone});
    if (item.faults.size() == 1 && reason.detail == item.faults.front()) continue;
    reason.items = item.faults;
    reason.preview = "show all";
  }
}

Section limits_section(const LimitCheck& check) {
  Table table{"Limits", {{"case", Column::name}, {"verdict", Column::text}, {"metric", Column::text}}};
  for (const char* title : {"value", "reference", "change", "allowed"}) table.columns.push_back({title});
  std::vector<CheckedValue> values = check.values;
  std::ranges::stable_partition(
      values, [](const CheckedValue& item) { return item.verdict != LimitVerdict::within; });
  for (const CheckedValue& item : values) {
    std::vector<Cell>& row = table.rows.emplace_back();
    for (const std::string& text : limit_cells(item)) row.push_back({text});
    row.insert(row.begin() + 1, {.text = to_string(item.verdict),
                                 .tone = item.verdict == LimitVerdict::within ? Tone::good : Tone::bad});
  }
  Notes notes;
  const auto note = [&notes](const std::string& title, const std::vector<std::string>& lines) {
    if (!lines.empty())
      notes.push_back(
          {.title = title, .tone = Tone::warning, .items = lines, .preview = list_text(lines, 2)});
  };
  for (const TitledList& list : opening_lists(check.platform)) note(list.title, list.lines);
  note("Cases with no limit", check.uncovered);
  note("Limits with no effect", check.idle);
  return {"limits",
          table.title,
          headline(check) + " The base is the run that the limits were made of.",
          {notes, table}};
}

}  // namespace wavebench::page
