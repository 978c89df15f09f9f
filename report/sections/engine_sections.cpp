#include <algorithm>
#include <set>

#include "core/text.h"
#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

std::string caption(const Contest& contest) {
  std::vector<std::string> sentences;
  if (!contest.ranking.empty()) {
    const Case& winner = contest.winner();
    std::vector<std::string> shape;
    if (!winner.label("shape").empty()) shape.push_back(winner.label("shape"));
    if (const auto taps = winner.counter("max_taps"))
      shape.push_back("up to " + number_text(*taps) + " taps");
    if (const auto samples = winner.counter("samples")) shape.push_back(size_text(*samples) + " samples");
    if (!shape.empty()) sentences.push_back(join(shape, "; ") + ".");
  }
  if (!contest.skipped.empty()) sentences.push_back("Not run: " + list_text(contest.skipped, 3) + ".");
  return join(sentences, " ");
}

std::string row_note(const Case& item) {
  const auto threads = cpu_threads(item);
  return join_given({item.ran_note(), threads ? threads_text(*threads) : "",
                     item.floor_ratio ? times_text(*item.floor_ratio) + " floor" : ""},
                    ", ");
}

/// It has no mark, so that it neither looks like a rival nor sets the scale.
ChartRow unranked_row(const Case& item) {
  return {.label = contender_of(item.id).name(),
          .note = join_given({seconds_text(item.median_seconds), row_note(item),
                              item.is_implausible() ? implausible_note : "", "not ranked"},
                             ", "),
          .tone = item.is_implausible() ? Tone::warning : Tone::plain};
}

RowChart contest_chart(const Run& run, const Contest& contest, EngineStyles& styles) {
  RowChart chart{contest.full_title(), caption(contest), {"time", seconds_text}};
  for (const Case* item : contest.ranking) {
    const std::string name = contender_of(item->id).name();
    chart.rows.push_back({name, item->time(), row_note(*item), styles(name)});
    // An end-to-end GPU time has the GPU's floor, which is not one for the engines beside it.
    const Case* floor = is_end_to_end(item->id) ? nullptr : run.cases.find(item->label("floor"));
    if (floor != nullptr && !chart.reference) {
      const auto rate = floor->rate();
      chart.reference = {floor->median_seconds,
                         "floor: " + seconds_text(floor->median_seconds) +
                             (rate ? ", " + rate_format(floor->rate_unit())(rate->value) : "")};
    }
  }
  for (const Case* item : contest.unranked) chart.rows.push_back(unranked_row(*item));
  for (const std::string& name : contest.failed) {
    chart.rows.push_back({.label = name, .note = "failed, so it has no time", .tone = Tone::bad});
  }
  return chart;
}

std::string taps_of(const Contest& contest) { return contest.job.setting("taps"); }

}  // namespace

Section engines_section(const Run& run, Contests contests, EngineStyles& styles) {
  std::set<std::string> lengths;
  for (const Contest& contest : contests) {
    if (!taps_of(contest).empty()) lengths.insert(taps_of(contest));
  }
  Charts block;
  for (const Contest& contest : contests) {
    const bool is_in_crossover = lengths.size() > 1 && !taps_of(contest).empty() && contest.failed.empty() &&
                                 std::ranges::none_of(contest.unranked, &Case::is_implausible);
    if (!is_in_crossover) block.emplace_back(contest_chart(run, contest, styles));
  }
  return {"engines",
          "Engines side by side",
          "Shorter is faster. Each time is the median of the launches, and its spread runs from the fastest "
          "launch to the slowest.",
          {block}};
}

Section accuracy_section(Contests contests, EngineStyles& styles) {
  const auto shape_of = [](const Contest& contest) {
    const std::string shape = CaseId{.settings = contest.job.settings_among({"masks", "samples"})}.name();
    return shape.empty() ? "" : "/" + shape;
  };
  std::set<std::string> shapes;
  for (const Contest& contest : contests) shapes.insert(shape_of(contest));
  Groups<Groups<std::vector<Point>>> precisions;
  Groups<Cases> plotted;
  for (const Contest& contest : contests) {
    for (const Case* item : contest.ranking) {
      const auto error = item->counter("rel_l2");
      const auto rate = item->spread("items_per_second");
      if (!error || !rate) continue;
      const std::string taps = item->id.setting("taps");
      const std::string label =
          (taps.empty() ? item->id.workload : taps + " taps") + (shapes.size() > 1 ? shape_of(contest) : "");
      precisions[item->id.precision][credited_contender(*item).name()].push_back({*error, *rate, label});
      plotted[item->id.precision].push_back(item);
    }
  }
  Charts block;
  for (const auto& [precision, engines] : precisions) {
    Plot plot{.title = precision,
              .caption = join_given(
                  {threads_caption(plotted[precision]), borrowing_caption(plotted[precision])}, " "),
              .x = {"relative L2 error", number_text},
              .y = {"output coefficients a second", rate_format("/s")},
              .is_scatter = true};
    for (const auto& [name, points] : engines) plot.series.push_back({name, styles(name), points});
    block.emplace_back(std::move(plot));
  }
  return {"accuracy",
          "Accuracy against throughput",
          "A point for each engine and workload: more coefficients a second and less error are better.",
          {block}};
}

}  // namespace wavebench::page
