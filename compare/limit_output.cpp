#include "compare/limit_output.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "compare/comparison_wording.h"
#include "compare/junit_suite.h"
#include "compare/titled_list.h"
#include "compare/verdict_rule.h"
#include "core/text.h"
#include "core/wording.h"
#include "results/csv_table.h"
#include "results/markup_text.h"
#include "results/terminal_table.h"

namespace wavebench {
namespace {

constexpr int check_schema = 1;

// A count is shown whole.
std::string amount_text(const std::optional<double>& amount, const LimitUnit& unit, int digits) {
  if (!amount) return "";
  const double value = *amount / unit.scale;
  const bool is_long = std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e15;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), is_long ? "%.*f" : "%.*g", is_long ? 0 : digits, value);
  return text.data() + (unit.name.empty() ? "" : " " + unit.name);
}

// The amounts of a checked value, with enough digits to tell it from a bound that it broke.
struct ShownAmounts {
  explicit ShownAmounts(const CheckedValue& item) {
    const std::optional<double> broken = item.verdict == LimitVerdict::above   ? item.high
                                         : item.verdict == LimitVerdict::below ? item.low
                                                                               : std::nullopt;
    int digits = 4;
    const auto text = [&](const std::optional<double>& amount) {
      return amount_text(amount, item.unit, digits);
    };
    while (broken && digits < 17 && text(item.value) == text(broken)) ++digits;
    value = text(item.value);
    reference = text(item.reference);
    if (item.value && item.reference.value_or(0) > 0) change = format_change(*item.value / *item.reference);
    if (item.low && item.high) {
      allowed = text(item.low) + " to " + text(item.high);
    } else if (item.low || item.high) {
      allowed = item.low ? "at least " + text(item.low) : "at most " + text(item.high);
    }
  }

  std::string value;
  std::string reference;
  std::string change;
  std::string allowed;
};

std::string limit_places(const CheckedValue& item) { return join(texts_of(item.limits, limit_place), ", "); }

// "real_time is 2.4 ms (+100.0%), and must be at most 1.32 ms (limits[0])".
std::string describe_value(const CheckedValue& item) {
  if (item.metric.empty()) return to_string(item.verdict) + ": " + item.note;
  if (item.verdict == LimitVerdict::unmatched) return with_note(item.note, limit_places(item));
  if (!item.value) return with_note("no " + item.metric, limit_places(item)) + ": " + item.note;
  const ShownAmounts shown(item);
  return item.metric + " is " + with_note(with_note(shown.value, shown.change), item.note) +
         ", and must be " + with_note(shown.allowed, limit_places(item));
}

std::vector<std::string> value_headings() {
  return {"case", "metric", "value", "reference", "change", "allowed"};
}

std::vector<std::string> value_cells(const CheckedValue& item, std::string (*escaped)(const std::string&)) {
  const ShownAmounts shown(item);
  return {escaped(item.name), escaped(item.metric), shown.value,
          shown.reference,    shown.change,         shown.allowed};
}

std::array<TitledList, 2> gap_lists(const LimitCheck& check) {
  return {{{"Cases with no limit", check.uncovered}, {"Limits with no effect", check.idle}}};
}

std::array<TitledList, 2> fault_lists(const LimitCheck& check) {
  std::array<TitledList, 2> lists{{{"Outside a limit", {}}, {"Could not be held to a limit", {}}}};
  for (const CheckedValue& item : check.values) {
    if (item.verdict != LimitVerdict::within)
      lists[item.value ? 0 : 1].lines.push_back(item.name + ": " + describe_value(item));
  }
  return lists;
}

std::string terminal_values(const LimitCheck& check) {
  std::vector<std::vector<std::string>> rows{value_headings()};
  std::vector<std::string> verdicts{"verdict"};
  for (const CheckedValue& item : check.values) {
    if (!item.value) continue;
    rows.push_back(value_cells(item, [](const std::string& text) { return plain_text(text); }));
    const char* verdict = item.verdict == LimitVerdict::within  ? "within"
                          : item.verdict == LimitVerdict::above ? "ABOVE"
                                                                : "BELOW";
    verdicts.push_back(with_note(verdict, plain_text(item.note)));
  }
  if (rows.size() == 1) return "";
  const std::string aligned = align_columns(rows);
  std::string text;
  for (std::size_t i = 0; const std::string_view line : split(aligned, '\n'))
    text.append(line).append(i < verdicts.size() ? "  " + verdicts[i++] + "\n" : "\n");
  return text;
}

// The unit of the numbers in JSON and CSV, where it is known.
std::string base_unit(const CheckedValue& item) {
  if (is_time_metric(item.metric)) return "s";
  const std::string name = item.unit.name.empty() ? suitable_unit(item.metric, 0).name : item.unit.name;
  return name.substr(std::min(name.find_first_not_of("kKMGTPi"), name.size()));
}

}  // namespace

std::vector<std::string> limit_faults(const LimitCheck& check) {
  std::vector<std::string> lines;
  for (const TitledList& list : fault_lists(check))
    lines.insert(lines.end(), list.lines.begin(), list.lines.end());
  return lines;
}

std::vector<std::string> limit_cells(const CheckedValue& item) {
  return value_cells(item, [](const std::string& text) { return text; });
}

std::string check_table(const LimitCheck& check) {
  std::string text;
  for (const TitledList& list : opening_lists(check.platform)) text += terminal_list(list.title, list.lines);
  text += terminal_values(check);
  for (const TitledList& list : gap_lists(check)) text += terminal_list(list.title, list.lines);
  // What fails the check comes last, where the end of a log shows it.
  for (const TitledList& list : fault_lists(check)) text += terminal_list(list.title, list.lines);
  return text + headline(check) + "\n";
}

std::string check_markdown(const LimitCheck& check) {
  std::string text = "### Benchmark limits\n\n";
  for (const TitledList& list : opening_lists(check.platform)) text += markdown_list(list);
  text += "**" + headline(check) + "**\n\n";
  for (const TitledList& list : fault_lists(check)) text += markdown_list(list);
  for (const TitledList& list : gap_lists(check)) text += markdown_list(list);
  std::vector<std::string> lines;
  for (const CheckedValue& item : check.values) {
    if (item.verdict != LimitVerdict::within) continue;
    std::vector<std::string> row = value_cells(item, markdown_cell);
    row.front() = with_note(row.front(), markdown_cell(item.note));
    lines.push_back("| " + join(row, " | ") + " |");
  }
  if (lines.empty()) return text;
  return text + "<details><summary>Within limits: " + count_text(lines.size(), "value") + "</summary>\n\n| " +
         join(value_headings(), " | ") + " |\n|---|---|--:|--:|--:|--:|\n" + fitted(lines) + "</details>\n";
}

std::string check_json(const LimitCheck& check) {
  using CheckJson = nlohmann::ordered_json;
  CheckJson differences = CheckJson::array();
  for (const ContextDifference& item : check.platform.differences)
    differences.push_back({{"field", item.field}, {"base", item.base_value}, {"new", item.new_value}});
  CheckJson findings = CheckJson::array();
  for (const auto& [name, detail] : check.platform.new_findings)
    findings.push_back({{"name", name}, {"detail", detail}});
  CheckJson values = CheckJson::array();
  for (const CheckedValue& item : check.values) {
    CheckJson& json =
        values.emplace_back(CheckJson{{"name", item.name}, {"verdict", to_string(item.verdict)}});
    if (!item.metric.empty()) json["metric"] = item.metric;
    for (const auto& [key, amount] : {std::pair{"value", item.value},
                                      {"reference", item.reference},
                                      {"low", item.low},
                                      {"high", item.high}}) {
      if (amount && std::isfinite(*amount)) json[key] = *amount;
    }
    if (const std::string unit = base_unit(item); !unit.empty()) json["unit"] = unit;
    if (item.value) json["samples"] = item.samples;
    if (!item.note.empty()) json["note"] = item.note;
    json["limits"] = item.limits;
  }
  const CheckJson json{{"wavebench_check_schema", check_schema},
                       {"differences", std::move(differences)},
                       {"new_findings", std::move(findings)},
                       {"outcome", to_string(outcome(check))},
                       {"headline", headline(check)},
                       {"partial", check.partial},
                       {"values", std::move(values)},
                       {"uncovered", check.uncovered},
                       {"idle", check.idle}};
  return json.dump(1, ' ', true, CheckJson::error_handler_t::replace) + "\n";
}

std::string check_junit(const LimitCheck& check) {
  JunitSuite suite;
  for (const CheckedValue& item : check.values) {
    suite.add(item.name, item.verdict == LimitVerdict::within ? TestResult::passed : TestResult::failure,
              describe_value(item));
  }
  for (const std::string& name : check.uncovered)
    suite.add(name, check.options.fail_on_uncovered ? TestResult::failure : TestResult::skipped, "no limit");
  if (outcome(check) == GateOutcome::undecided) suite.add("(the check)", TestResult::error, headline(check));
  std::vector<std::string> notes;
  for (const TitledList& list : opening_lists(check.platform))
    notes.insert(notes.end(), list.lines.begin(), list.lines.end());
  notes.push_back(headline(check));
  notes.insert(notes.end(), check.idle.begin(), check.idle.end());
  return suite.xml("check", notes);
}

std::string check_csv(const LimitCheck& check) {
  std::vector<CsvRow> rows{{"name", "verdict", "note", "metric", "unit", "value", "reference", "low", "high",
                            "samples", "limits"}};
  for (const std::string& line : platform_changes(check.platform))
    rows.push_back({"(the platform)", "differs", line});
  for (const CheckedValue& item : check.values) {
    rows.push_back({item.name, to_string(item.verdict), item.note, item.metric, base_unit(item), item.value,
                    item.reference, item.low, item.high, item.value ? item.samples : CsvCell(),
                    limit_places(item)});
  }
  for (const std::string& name : check.uncovered) rows.push_back({name, "no limit"});
  if (outcome(check) == GateOutcome::undecided) rows.push_back({"(the check)", "undecided", headline(check)});
  return csv_table(rows);
}

}  // namespace wavebench
