#include <algorithm>

#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

std::vector<Cell> tuning_row(const Case& item, const Case* by_default) {
  const std::string settings = CaseId{.settings = item.id.tuning()}.name();
  std::vector<Cell> row{{item.id.untuned().name()},
                        {.text = settings.empty() ? "default" : settings, .note = item.ran_note()},
                        {seconds_text(item.median_seconds), item.median_seconds},
                        spread_cell(item),
                        {}};
  if (item.is_implausible()) {
    row.back() = {.text = implausible_note, .tone = Tone::warning};
  } else if (by_default != nullptr && by_default != &item && item.median_seconds > 0) {
    const double speed = by_default->median_seconds / item.median_seconds;
    const bool is_close =
        item.min_seconds <= by_default->max_seconds && by_default->min_seconds <= item.max_seconds;
    row.back() = {times_text(speed), speed, is_close ? "within the spread" : ""};
  }
  return row;
}

}  // namespace

Section tuning_section(const Run& run) {
  Groups<Cases> trials;
  for (const Case* item : run.where([&](const Case& timed) { return run.is_tuned(timed.id); }))
    trials[item->id.untuned().name()].push_back(item);
  Table table{
      "Tuning",
      {{"case", Column::name}, {"settings", Column::name}, {"time"}, {"spread"}, {"speed over default"}}};
  for (const auto& [name, tuned] : trials) {
    const Case* by_default = run.cases.find(name);
    Cases cases = tuned;
    if (by_default != nullptr) cases.push_back(by_default);
    std::ranges::stable_sort(cases, {}, &Case::median_seconds);
    for (const Case* item : cases) table.rows.push_back(tuning_row(*item, by_default));
  }
  return {"tuning",
          table.title,
          "Each case with the settings that --set or --sweep tried, fastest first. The rankings and charts "
          "have only the defaults.",
          {table}};
}

}  // namespace wavebench::page
