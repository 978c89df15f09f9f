#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "compare/file_origin.h"
#include "compare/history_output.h"
#include "core/text.h"
#include "report/sections/sections.h"

namespace wavebench::page {
namespace {

constexpr std::size_t most_plots = 6;

/// One case in each of the files, or null where it has no time.
using Track = std::vector<const Case*>;

using Changes = std::vector<const LevelChange*>;

std::string commit_label(const Source& source) {
  constexpr std::size_t longest = 10;
  const std::string commit = short_commit(commit_of(source.results.context));
  return commit.size() <= longest ? commit : "";
}

std::string short_name(const Source& source) {
  constexpr std::size_t longest = 8;
  const std::string stem = source.name.substr(0, source.name.rfind(".json"));
  return stem.size() <= longest ? stem : "";
}

/// Commits or else names, if they tell the files apart, and otherwise their numbers in the table of files.
Axis file_axis(std::span<const Source> sources) {
  Axis axis{"", number_text, Axis::linear, std::vector<std::string>(sources.size())};
  for (const auto& [title, label] : {std::pair{"commit", &commit_label}, {"file", &short_name}}) {
    axis.title = title;
    std::ranges::transform(sources, axis.categories.begin(), label);
    const std::set<std::string> distinct(axis.categories.begin(), axis.categories.end());
    if (distinct.size() == sources.size() && !distinct.contains("")) return axis;
  }
  for (std::size_t i = 0; i < sources.size(); ++i) axis.categories[i] = std::to_string(i + 1);
  return axis;
}

Series track_series(const std::string& name, int style, const Track& track) {
  Series series{name, style};
  for (std::size_t i = 0; i < track.size(); ++i) {
    if (track[i] != nullptr) series.points.push_back({static_cast<double>(i), track[i]->time()});
  }
  return series;
}

Cases present(Track track) {
  std::erase(track, nullptr);
  return track;
}

double overall_ratio(const Track& track) {
  const Cases cases = present(track);
  return cases.front()->median_seconds > 0 ? cases.back()->median_seconds / cases.front()->median_seconds : 1;
}

/// The lasting changes, and then the slowdowns that are too new to be among them.
Changes changes_to_mark(const History& history) {
  Changes changes;
  std::set<std::pair<std::string, std::size_t>> listed;
  for (const auto* list : {&history.changes, &history.slower}) {
    for (const LevelChange& change : *list) {
      if (listed.emplace(change.name, change.first.index).second) changes.push_back(&change);
    }
  }
  return changes;
}

/// The cases that changed, in the order given. Then the fastest engine of each workload, since that is what
/// people run; failing those, what moved the most.
std::vector<std::string> cases_to_plot(const Run& latest, const Groups<Track>& tracks,
                                       const Changes& changes) {
  std::vector<std::string> others;
  for (const Contest& contest : find_contests(latest)) {
    if (!contest.ranking.empty()) others.push_back(contest.winner().name);
  }
  if (others.empty()) {
    for (const auto& [name, track] : tracks) others.push_back(name);
    std::ranges::stable_sort(others, std::greater(), [&](const std::string& name) {
      return std::abs(std::log(overall_ratio(*tracks.find(name))));
    });
  }
  std::vector<std::string> wanted = texts_of(changes, &LevelChange::name);
  wanted.insert(wanted.end(), others.begin(), others.end());
  std::vector<std::string> names;
  for (const std::string& name : wanted) {
    if (names.size() < most_plots && tracks.find(name) != nullptr && std::ranges::count(names, name) == 0)
      names.push_back(name);
  }
  return names;
}

/// A line before each step, and at both ends of a drift.
void mark_changes(Plot& plot, const Changes& changes) {
  std::vector<std::string> places;
  for (const LevelChange* change : changes) {
    if (change->name != plot.title) continue;
    const std::string size = change_text(change->ratio) + (change->is_drift() ? " drift" : "");
    plot.marks.push_back({static_cast<double>(change->first.index) - 0.5, size});
    if (change->is_drift()) plot.marks.push_back({static_cast<double>(change->last.index), ""});
    places.push_back(size + " " + describe_place(*change));
  }
  if (!places.empty()) plot.caption = "Changed " + join(places, ", ") + ".";
}

Table steps_table(const History& history, const Changes& changes) {
  Table table{"Steps and drifts",
              {{"case", Column::name},
               {"change"},
               {"where", Column::text},
               {"before"},
               {"after"},
               {"notes", Column::prose}}};
  for (const LevelChange* change : changes) {
    table.rows.push_back({{change->name},
                          {.text = change_text(change->ratio),
                           .order = change->ratio,
                           .tone = change->remains && change->gated ? Tone::bad : Tone::plain},
                          {(change->is_drift() ? "drift " : "step ") + describe_place(*change),
                           static_cast<double>(change->first.index)},
                          {seconds_text(change->before_seconds), change->before_seconds},
                          {seconds_text(change->after_seconds), change->after_seconds},
                          {describe_notes(history, *change)}});
  }
  drop_empty_columns(table);
  return table;
}

Plot track_plot(const std::string& name, const Groups<Track>& tracks, const Axis& files,
                EngineStyles& styles) {
  const Track& track = *tracks.find(name);
  const Case& last = *present(track).back();
  const bool is_engine = last.is_checked && last.id.kind == "conv";
  const std::string label = is_engine ? contender_of(last.id).name() : "time";
  Plot plot{
      name, "", files, {"time", seconds_text}, {track_series(label, is_engine ? styles(label) : 0, track)}};
  if (const Track* floor = tracks.find(last.label("floor"))) {
    plot.series.push_back(track_series("floor", floor_style, *floor));
  }
  return plot;
}

/// The text is the same line in block characters, for where it cannot be drawn.
Cell trend_cell(const Track& track) {
  constexpr std::array blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  double most = 0;
  for (const Case* item : present(track)) most = std::max(most, item->median_seconds);
  Cell cell{.text = "", .order = overall_ratio(track)};
  for (const Case* item : track) {
    cell.trend.push_back(item == nullptr ? std::nullopt : std::optional(item->median_seconds));
    const double height = item == nullptr || !(item->median_seconds < most) ? 1 : item->median_seconds / most;
    cell.text += item == nullptr ? "·" : blocks.at(static_cast<std::size_t>(std::lround(height * 7)));
  }
  return cell;
}

Table trend_table(const Groups<Track>& tracks) {
  Table table{"Trend",
              {{"case", Column::name}, {"trend", Column::text}, {"change"}, {"first"}, {"last"}, {"best"}}};
  const auto time = [](const Case* item) {
    return Cell{seconds_text(item->median_seconds), item->median_seconds};
  };
  for (const auto& [name, track] : tracks) {
    const Cases cases = present(track);
    table.rows.push_back({{name},
                          trend_cell(track),
                          {change_text(overall_ratio(track)), overall_ratio(track)},
                          time(cases.front()),
                          time(cases.back()),
                          time(std::ranges::min(cases, {}, &Case::median_seconds))});
  }
  return table;
}

}  // namespace

Section trend_section(std::span<const Source> sources, const History& history, EngineStyles& styles) {
  std::vector<Run> runs;
  runs.reserve(sources.size());
  Groups<Track> seen;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    for (const auto& [name, item] : runs.emplace_back(sources.subspan(i, 1)).cases) {
      seen[name].resize(sources.size());
      seen[name][i] = &item;
    }
  }
  Groups<Track> tracks;
  for (const auto& [name, track] : seen) {
    if (present(track).size() > 1) tracks[name] = track;
  }

  Section section{"trend", "Trend",
                  "Times in all " + count_text(sources.size(), "file") +
                      ". The marked changes pass the tests of wavebench history; those from first to last in "
                      "the table of trends are "
                      "not tested. Where a floor moves with its engine, the machine changed."};
  if (tracks.size() == 0) return section;
  const Axis files = file_axis(sources);
  // Two files have the comparison for that.
  const Changes changes = sources.size() > 2 ? changes_to_mark(history) : Changes{};
  Changes ranked = changes;
  std::ranges::stable_sort(ranked, std::greater(), [](const LevelChange* change) {
    return std::pair(change->remains && change->gated, std::abs(std::log(change->ratio)));
  });
  Charts block;
  for (const std::string& name : cases_to_plot(runs.back(), tracks, ranked)) {
    Plot plot = track_plot(name, tracks, files, styles);
    mark_changes(plot, changes);
    block.emplace_back(std::move(plot));
  }
  section.blocks = {steps_table(history, ranked), std::move(block), trend_table(tracks)};
  return section;
}

}  // namespace wavebench::page
