#include <algorithm>

#include "report/sections/sections.h"
#include "results/cpu_roofline.h"

namespace wavebench::page {

Section cpu_roofline_section(const Run& run) {
  Table table{"Against the roofline and the best peer",
              {{"case", Column::name},
               {"time"},
               {"floor"},
               {"arithmetic"},
               {"limited by"},
               {"over the roofline"},
               {"best peer", Column::name},
               {"speed over it"}}};
  const FindCase find = [&](const std::string& name) { return run.cases.find(name); };
  for (const Case* item : run.of_kind("conv")) {
    const std::optional<CpuRoofline> roofline = cpu_roofline(*item, find);
    if (item->is_on_gpu || item->is_implausible() || (!roofline && !item->best_peer)) continue;
    CaseId id = item->id;
    id.kind.clear();
    std::vector<Cell> row{{id.name()}, figure_cell(item->median_seconds, seconds_text)};
    if (roofline) {
      const char* limit = roofline->is_arithmetic_bound ? "arithmetic" : "writing";
      row.insert(row.end(), {figure_cell(item->median_seconds / item->floor_ratio.value_or(1), seconds_text),
                             figure_cell(roofline->arithmetic_seconds, seconds_text),
                             {roofline->arithmetic_seconds ? limit : ""},
                             figure_cell(roofline->ratio, times_text)});
    }
    row.resize(table.columns.size() - 2);
    if (item->best_peer)
      row.insert(row.end(), {{item->best_peer->engine}, figure_cell(item->best_peer->speed, times_text)});
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  }
  drop_empty_columns(table);
  Section section{
      "cpu-roofline",
      "CPU roofline and peers",
      "The roofline is the longer of two times: writing the output, and the engine's own count of operations "
      "at "
      "the measured FMA peak. Without that count it is the floor alone. A peer is another project's library, "
      "timed in the same launches.",
      {table}};
  const auto is_peak = [](const Case* item) { return item->id.subject == "fma"; };
  if (!table.rows.empty() && std::ranges::none_of(run.of_kind("limit"), is_peak)) {
    section.blocks.emplace_back(
        Notes{{.title = "The run lacks the FMA peak, so each roofline is the floor alone",
               .detail = "Measure it with the same --threads, and add the file with --merge:",
               .command = "wavebench run --filter limit/fma --out peak.json"}});
  }
  return section;
}

}  // namespace wavebench::page
