// GPU kernels against the device's measured limits.
#include <algorithm>

#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

/// Only kernel times count their bytes.
Cases kernel_cases(const Run& run) {
  Cases cases = run.of_kind("conv");
  std::erase_if(cases, [&](const Case* item) {
    return !item->is_on_gpu || !item->counter("bytes_per_second") || run.is_tuned(item->id);
  });
  return cases;
}

/// Rises with the bandwidth to the ridge, and is level from there. It spans the points and the ridge.
std::vector<Point> roof(double bandwidth, double peak, const std::vector<Series>& engines) {
  constexpr double margin_factor = 3;
  const double ridge = peak / bandwidth;
  double left = ridge;
  double right = ridge;
  for (const Series& engine : engines) {
    for (const Point& point : engine.points) {
      left = std::min(left, point.x);
      right = std::max(right, point.x);
    }
  }
  std::vector<Point> corners;
  for (const double x : {left / margin_factor, ridge, right * margin_factor}) {
    const double y = std::min(peak, x * bandwidth);
    corners.push_back({x, {y, y, y}});
  }
  return corners;
}

Charts rooflines(const Run& run, const Cases& cases, EngineStyles& styles) {
  struct Roofline {
    double bandwidth = 0;
    double peak = 0;
    Groups<std::vector<Point>> engines{};
  };
  Groups<Roofline> precisions;
  for (const Case* item : cases) {
    const DeviceShares shares = run.shares_of(*item);
    const std::optional<Range> flops = item->spread("flops_per_second");
    if (!shares.bandwidth || !shares.arithmetic || !flops) continue;
    if (has_hot_cache(item->id) || item->is_implausible()) continue;
    Roofline& roofline = precisions[item->id.precision];
    roofline.bandwidth = shares.bandwidth->limit;
    roofline.peak = shares.arithmetic->limit;
    CaseId job = job_of(item->id);
    job.precision.clear();
    roofline.engines[contender_of(item->id).name()].push_back(
        {shares.arithmetic->rate / shares.bandwidth->rate, *flops, job.name()});
  }
  Charts block;
  for (const auto& [precision, roofline] : precisions) {
    Plot plot{.title = "Roofline, " + precision,
              .caption = "With a cold L2 cache. The roof is " + rate_format("B/s")(roofline.bandwidth) +
                         " up to " + number_text(roofline.peak / roofline.bandwidth) + " FLOP a byte, and " +
                         rate_format("FLOP/s")(roofline.peak) + " from there.",
              .x = {"FLOP a byte", number_text},
              .y = {"FLOP a second", rate_format("/s")},
              .is_scatter = true};
    for (const auto& [name, points] : roofline.engines) plot.series.push_back({name, styles(name), points});
    plot.bound = roof(roofline.bandwidth, roofline.peak, plot.series);
    block.emplace_back(std::move(plot));
  }
  return block;
}

Cell share_cell(const std::optional<Share>& share) {
  return share ? Cell{percent_text(share->part()), share->part()} : Cell{};
}

Table shares_table(const Run& run, const Cases& cases) {
  Table table{"Shares of the limits",
              {{"kernels of", Column::name},
               {"traffic"},
               {"of bandwidth"},
               {"of FMA peak"},
               {"SM MHz"},
               {"memory MHz"}}};
  for (const Case* item : cases) {
    const DeviceShares shares = run.shares_of(*item);
    Cell arithmetic = share_cell(shares.arithmetic);
    if (shares.beats_direct_sum || !item->counter("flops_per_second")) arithmetic = {"FLOP not known"};
    CaseId id = item->id;
    id.kind.clear();
    table.rows.push_back({{.text = id.name(), .note = item->notes()},
                          figure_cell(item->counter("bytes_per_second"), rate_format("B/s")),
                          share_cell(shares.bandwidth),
                          arithmetic,
                          figure_cell(item->counter("sm_clock_mhz"), number_text),
                          figure_cell(item->counter("memory_clock_mhz"), number_text)});
  }
  drop_empty_columns(table);
  return table;
}

}  // namespace

Section roofline_section(const Run& run, EngineStyles& styles) {
  const Cases cases = kernel_cases(run);
  Section section{
      "roofline",
      "GPU roofline",
      "Traffic is the least that a run must move: the signal, the taps and the output, once each. Data that "
      "fits in L2 can exceed the bandwidth. FLOP are those of the direct sum, so an engine that does fewer, "
      "as "
      "by FFT, has no share of the FMA peak and no point under the roof.",
      {rooflines(run, cases, styles), shares_table(run, cases)}};
  const auto lacks_a_limit = [&](const Case* item) {
    const DeviceShares shares = run.shares_of(*item);
    return !shares.bandwidth ||
           (item->counter("flops_per_second") && !shares.arithmetic && !shares.beats_direct_sum);
  };
  if (std::ranges::any_of(cases, lacks_a_limit)) {
    section.blocks.emplace_back(
        Notes{{.title = "The run lacks some of the GPU's limits",
               .detail = "Measure them, and add the file with --merge:",
               .command = "wavebench run --filter 'limit/gpu-(copy|fma)' --out limits.json"}});
  }
  return section;
}

}  // namespace wavebench::page
