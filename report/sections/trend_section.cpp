#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

constexpr std::size_t most_plots = 6;

/// One case in each of the files, or null where it has no time.
using History = std::vector<const Case*>;

std::string short_commit(const Source& source) {
  constexpr std::size_t digits = 7;
  const std::string commit = context_text(source.results.context, "commit");
  const bool is_hash = std::min(commit.find_first_not_of("0123456789abcdef"), commit.size()) >= digits;
  return is_hash ? commit.substr(0, digits) + (commit.ends_with("-dirty") ? "+" : "") : "";
}

std::string short_name(const Source& source) {
  constexpr std::size_t longest = 8;
  const std::string stem = source.name.substr(0, source.name.rfind(".json"));
  return stem.size() <= longest ? stem : "";
}

/// Commits or else names, if they tell the files apart, and otherwise their numbers in the table of files.
Axis file_axis(std::span<const Source> sources) {
  Axis axis{"", number_text, Axis::linear, std::vector<std::string>(sources.size())};
  for (const auto& [title, label] : {std::pair{"commit", &short_commit}, {"file", &short_name}}) {
    axis.title = title;
    std::ranges::transform(sources, axis.categories.begin(), label);
    const std::set<std::string> distinct(axis.categories.begin(), axis.categories.end());
    if (distinct.size() == sources.size() && !distinct.contains("")) return axis;
  }
  for (std::size_t i = 0; i < sources.size(); ++i) axis.categories[i] = std::to_string(i + 1);
  return axis;
}

Series history_series(const std::string& name, int style, const History& history) {
  Series series{name, style};
  for (std::size_t i = 0; i < history.size(); ++i) {
    if (history[i] != nullptr) series.points.push_back({static_cast<double>(i), history[i]->time()});
  }
  return series;
}

Cases present(History history) {
  std::erase(history, nullptr);
  return history;
}

double overall_ratio(const History& history) {
  const Cases cases = present(history);
  return cases.front()->median_seconds > 0 ? cases.back()->median_seconds / cases.front()->median_seconds : 1;
}

/// The fastest engine of each workload, since that is what people run; failing those, what moved the most.
std::vector<std::string> cases_to_plot(const Run& latest, const Groups<History>& histories) {
  std::vector<std::string> names;
  for (const Contest& contest : find_contests(latest)) {
    if (!contest.ranking.empty() && histories.find(contest.winner().name) != nullptr) {
      names.push_back(contest.winner().name);
    }
  }
  if (names.empty()) {
    for (const auto& [name, history] : histories) names.push_back(name);
    std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) {
      return std::abs(std::log(overall_ratio(*histories.find(name))));
    });
  }
  names.resize(std::min(names.size(), most_plots));
  return names;
}

Plot history_plot(const std::string& name, const Groups<History>& histories, const Axis& files,
                  EngineStyles& styles) {
  const History& history = *histories.find(name);
  const Case& last = *present(history).back();
  const bool is_engine = last.is_checked && last.id.kind == "conv";
  const std::string label = is_engine ? contender_of(last.id).name() : "time";
  Plot plot{name,
            "",
            files,
            {"time", seconds_text},
            {history_series(label, is_engine ? styles(label) : 0, history)}};
  if (const History* floor = histories.find(last.label("floor"))) {
    plot.series.push_back(history_series("floor", floor_style, *floor));
  }
  return plot;
}

/// The text is the same line in block characters, for where it cannot be drawn.
Cell trend_cell(const History& history) {
  constexpr std::array blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  double most = 0;
  for (const Case* item : present(history)) most = std::max(most, item->median_seconds);
  Cell cell{.text = "", .order = overall_ratio(history)};
  for (const Case* item : history) {
    cell.trend.push_back(item == nullptr ? std::nullopt : std::optional(item->median_seconds));
    const double height = item == nullptr || !(item->median_seconds < most) ? 1 : item->median_seconds / most;
    cell.text += item == nullptr ? "·" : blocks.at(static_cast<std::size_t>(std::lround(height * 7)));
  }
  return cell;
}

Table trend_table(const Groups<History>& histories) {
  Table table{"Trend",
              {{"case", Column::name}, {"trend", Column::text}, {"change"}, {"first"}, {"last"}, {"best"}}};
  const auto time = [](const Case* item) {
    return Cell{seconds_text(item->median_seconds), item->median_seconds};
  };
  for (const auto& [name, history] : histories) {
    const Cases cases = present(history);
    table.rows.push_back({{name},
                          trend_cell(history),
                          {change_text(overall_ratio(history)), overall_ratio(history)},
                          time(cases.front()),
                          time(cases.back()),
                          time(std::ranges::min(cases, {}, &Case::median_seconds))});
  }
  return table;
}

}  // namespace

Section trend_section(std::span<const Source> sources, EngineStyles& styles) {
  std::vector<Run> runs;
  runs.reserve(sources.size());
  Groups<History> seen;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    for (const auto& [name, item] : runs.emplace_back(sources.subspan(i, 1)).cases) {
      seen[name].resize(sources.size());
      seen[name][i] = &item;
    }
  }
  Groups<History> histories;
  for (const auto& [name, history] : seen) {
    if (present(history).size() > 1) histories[name] = history;
  }

  Section section{
      "trend", "Trend",
      "Times in all " + count_text(sources.size(), "file") +
          ". These changes are not tested. Where a floor moves with its engine, the machine changed."};
  if (histories.size() == 0) return section;
  const Axis files = file_axis(sources);
  Charts block;
  for (const std::string& name : cases_to_plot(runs.back(), histories)) {
    block.emplace_back(history_plot(name, histories, files, styles));
  }
  section.blocks = {std::move(block), trend_table(histories)};
  return section;
}

}  // namespace wavebench::page
