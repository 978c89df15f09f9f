#include "report/sections/mpi_charts.h"

#include <algorithm>
#include <set>

#include "core/text.h"

namespace wavebench::page {
namespace {

/// Names cases by what tells them apart. What they share goes in the chart's title or caption.
class Labeller {
 public:
  Labeller(const Cases& cases, std::string along) : along_(std::move(along)) {
    std::set<std::string> operations;
    std::set<std::string> ranks;
    for (const Case* item : cases) {
      operations.insert(item->id.subject);
      ranks.insert(item->id.setting("ranks"));
    }
    const auto has_variant = [](const Case* item) { return !item->id.workload.empty(); };
    names_operation_ = operations.size() != 1 || !std::ranges::all_of(cases, has_variant);
    if (ranks.size() == 1) ranks_ = *ranks.begin();
  }

  std::string operator()(const Case& item) const {
    const auto bytes = along_ == "bytes" ? std::nullopt : item.id.number("bytes");
    CaseId label = item.id.without({along_, bytes ? "bytes" : "", ranks_.empty() ? "" : "ranks"});
    label.kind.clear();
    if (!names_operation_) label.subject.clear();
    return label.name() + (bytes ? ", " + bytes_text(*bytes) : "");
  }

  std::string caption() const {
    return ranks_.empty() ? "" : ranks_ + (ranks_ == "1" ? " rank." : " ranks.");
  }

 private:
  std::string along_;
  bool names_operation_;
  std::string ranks_;  ///< Empty if they differ.
};

std::string crowding(const Cases& cases) {
  std::set<double> counts;
  for (const Case* item : cases) {
    if (item->is_oversubscribed()) counts.insert(item->id.number("ranks").value_or(0));
  }
  return counts.empty() ? ""
                        : " Oversubscribed at " + list_text(texts_of(counts, number_text), 3) + " ranks.";
}

}  // namespace

Cases take_curves(Cases& cases, const std::string& along) {
  const auto curve = [&](const Case* item) { return item->id.without({along}).name(); };
  std::map<std::string, int> sizes;
  for (const Case* item : cases) sizes[curve(item)] += item->id.number(along) ? 1 : 0;
  const auto rest = std::ranges::stable_partition(
      cases, [&](const Case* item) { return !item->id.number(along) || sizes[curve(item)] < 2; });
  Cases taken(rest.begin(), rest.end());
  cases.erase(rest.begin(), rest.end());
  return taken;
}

void add_plot(Charts& block, const std::string& title, const Cases& cases, const std::string& along,
              const Measure& measure) {
  const Labeller label(cases, along);
  Groups<std::vector<Point>> curves;
  for (const Case* item : cases) {
    std::vector<Point>& points = curves[label(*item)];
    if (const auto value = measure.of(*item)) points.push_back({*item->id.number(along), *value});
  }
  const Axis x =
      along == "bytes" ? Axis{"size", bytes_text, Axis::sizes} : Axis{along, number_text, Axis::sizes};
  Plot plot{title, std::string(trim(label.caption() + crowding(cases))), x, measure.axis};
  int style =
      0;  // Counts the curves without points too, so that styles agree between plots of the same cases.
  for (const auto& [name, points] : curves) {
    if (!points.empty()) {
      std::ranges::sort(plot.series.emplace_back(Series{name, style, points}).points, {}, &Point::x);
    }
    ++style;
  }
  if (!plot.series.empty()) block.emplace_back(std::move(plot));
}

void add_rows(Charts& block, const std::string& title, const Cases& cases, const Measure& measure,
              const std::function<std::string(const Case&)>& note,
              const std::optional<Reference>& reference) {
  const Labeller label(cases, "");
  RowChart chart{.title = title, .caption = label.caption(), .axis = measure.axis, .reference = reference};
  for (const Case* item : cases) {
    const auto value = measure.of(*item);
    if (!value) continue;
    ChartRow& row = chart.rows.emplace_back(ChartRow{label(*item), value, note ? note(*item) : ""});
    if (!item->is_oversubscribed()) continue;
    row.note += row.note.empty() ? "oversubscribed" : ", oversubscribed";
    row.tone = Tone::warning;
  }
  if (!chart.rows.empty()) block.emplace_back(std::move(chart));
}

}  // namespace wavebench::page
