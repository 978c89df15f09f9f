// The surveys of a job's links and ranks: their outliers, and their figures as matrices.
#include <algorithm>
#include <array>

#include "core/text.h"
#include "report/sections/sections.h"
#include "results/survey_figures.h"
#include "results/survey_text.h"

namespace wavebench::page {
namespace {

// A larger job is drawn in blocks, so that the page does not grow with it.
constexpr std::size_t most_blocks = 64;
constexpr std::size_t most_tips = 1024;
// The slowness at which each shade but the first begins.
constexpr std::array shade_limits{0.8, 1.2, 1.5, 3.0};

std::string survey_figure_text(SurveyMetric metric, double value) {
  return metric == SurveyMetric::latency ? seconds_text(value) : figure_text(metric, value);
}

/// Cuts the ends of the links, or the ranks, into at most most_blocks runs.
struct Blocks {
  explicit Blocks(std::size_t all) : items(all), width((all + most_blocks - 1) / most_blocks) {}

  std::size_t count() const { return (items + width - 1) / width; }
  std::vector<std::string> labels() const {
    std::vector<std::string> firsts;
    for (std::size_t first = 0; first < items; first += width) firsts.push_back(std::to_string(first));
    return firsts;
  }
  std::string caption(const std::string& noun) const {
    return width == 1 ? ""
                      : " The " + noun + "s are in groups of " + std::to_string(width) +
                            ", and a cell shows its slowest.";
  }

  std::size_t items;
  std::size_t width;
};

/// The cells of one metric. `places` gives those that a figure belongs to.
std::vector<MatrixCell> survey_cells(const Survey& survey, SurveyMetric metric, std::size_t count,
                                     bool is_pooled,
                                     const std::function<std::array<std::size_t, 2>(const Figure&)>& places) {
  const SurveyFigures figures(survey);
  const std::map<int, double> usual = figures.usual(metric);
  std::vector<std::pair<double, Figure>> slowest(count);
  figures.for_each(metric, [&](const Figure& figure) {
    const double ratio = slowness(metric, figures.value(figure), usual.at(figures.kind(figure)));
    for (const std::size_t place : places(figure)) {
      if (ratio > slowest[place].first) slowest[place] = {ratio, figure};
    }
  });
  std::vector<MatrixCell> cells(count);
  for (std::size_t place = 0; place < count; ++place) {
    const auto& [ratio, figure] = slowest[place];
    if (ratio == 0) continue;
    MatrixCell& cell = cells[place];
    cell.shade = static_cast<int>(std::ranges::upper_bound(shade_limits, ratio) - shade_limits.begin());
    cell.text = survey_figure_text(metric, figures.value(figure));
    // A large matrix has tips only where there is something to see.
    if ((is_pooled || count > most_tips) && ratio < shade_limits[1]) continue;
    cell.tip = rank_text(survey, figure.from);
    if (is_of_links(metric))
      cell.tip += (metric == SurveyMetric::latency ? " and " : " to ") + rank_text(survey, figure.to);
    cell.tip +=
        ": " + with_note(cell.text, "usually " + survey_figure_text(metric, usual.at(figures.kind(figure))));
  }
  return cells;
}

std::vector<std::string> shade_names() {
  return {"faster", "usual", "1.2 times as slow", "1.5 times", "3 times or more"};
}

Matrix link_matrix(const Survey& survey, SurveyMetric metric) {
  const SurveyFigures figures(survey);
  const Blocks blocks(figures.ends().size());
  const std::string end = survey.by_node ? "node" : "rank";
  const auto block = [&](int rank) {
    return static_cast<std::size_t>(survey.by_node ? figures.node_of(rank) : rank) / blocks.width;
  };
  const bool is_latency = metric == SurveyMetric::latency;
  const auto places = [&](const Figure& figure) {
    const std::size_t own = block(figure.from) * blocks.count() + block(figure.to);
    return std::array{own, is_latency ? block(figure.to) * blocks.count() + block(figure.from) : own};
  };
  return {.title = (is_latency ? "Latency between " : "Bandwidth between ") + end + "s",
          .caption = (is_latency ? "Half of a round trip of 8 B."
                                 : "From the row's " + end + " to the column's, in messages of 256 KiB.") +
                     blocks.caption(end),
          .corner = end,
          .rows = blocks.labels(),
          .columns = blocks.labels(),
          .cells = survey_cells(survey, metric, blocks.count() * blocks.count(), blocks.width > 1, places),
          .shades = shade_names()};
}

Matrix speed_matrix(const Survey& survey) {
  const Blocks blocks(survey.nodes.size());
  Matrix matrix{.title = "Speed of each rank",
                .caption = "Multiply-adds in f64, and streaming writes." + blocks.caption("rank"),
                .corner = "rank",
                .columns = blocks.labels(),
                .shades = shade_names()};
  const auto places = [&blocks](const Figure& figure) {
    const std::size_t place = static_cast<std::size_t>(figure.from) / blocks.width;
    return std::array{place, place};
  };
  for (const SurveyMetric metric : {SurveyMetric::compute, SurveyMetric::memory}) {
    matrix.rows.emplace_back(survey_metric_names[static_cast<std::size_t>(metric)]);
    for (MatrixCell& cell : survey_cells(survey, metric, blocks.count(), false, places))
      matrix.cells.push_back(std::move(cell));
  }
  return matrix;
}

Table outlier_table(const Survey& survey) {
  Table table{"Outliers",
              {{"outlier", Column::prose}, {"what is slow", Column::prose}, {"times as slow"}, {"launches"}}};
  for (const Outlier& outlier : survey.outliers) {
    const bool counts = is_repeated(outlier, survey);
    table.rows.push_back({{.text = culprit_text(survey, outlier), .tone = counts ? Tone::bad : Tone::warning},
                          {symptoms_text(survey, outlier)},
                          figure_cell(slowness(outlier), times_text),
                          {std::to_string(outlier.launches) + " of " + std::to_string(survey.launches),
                           static_cast<double>(outlier.launches), counts ? "" : "too few to count"}});
  }
  return table;
}

Table survey_table(const Survey& survey) {
  Table table{survey.name, {{survey.name, Column::text}, {"median"}, {"worst"}}};
  for (const SurveyRow& row : survey_rows(survey)) {
    table.rows.push_back({{row.title},
                          {survey_figure_text(row.metric, row.median)},
                          {survey_figure_text(row.metric, row.worst)}});
  }
  return table;
}

}  // namespace

std::vector<Answer> links_answers(const Run& run) {
  if (run.surveys.empty()) return {};
  const std::string question = "Is a link or a rank slow?";
  std::vector<std::string> culprits;
  std::size_t ranks = 0;
  std::size_t nodes = 0;
  for (const Survey* survey : run.surveys) {
    ranks = std::max(ranks, survey->nodes.size());
    nodes = std::max(nodes, survey->hosts.size());
    for (const Outlier& outlier : survey->outliers) {
      const std::string name = culprit_text(*survey, outlier);
      if (is_repeated(outlier, *survey) && std::ranges::count(culprits, name) == 0) culprits.push_back(name);
    }
  }
  if (!culprits.empty()) {
    return {{question, "Yes: " + count_text(culprits.size(), "outlier"),
             "Look first at " + culprits.front() + ".", Tone::bad, "links"}};
  }
  const std::string job = count_text(ranks, "rank") + " on " + count_text(nodes, "node");
  if (ranks < 3)
    return {{question, "None stands out", "But " + job + " have no second link to compare with.", Tone::plain,
             "links"}};
  return {{question, "No", "Nothing stands out among " + job + ".", Tone::good, "links"}};
}

Section links_section(const Run& run) {
  Section section{
      "links", "Links and ranks",
      "Each link is compared with those of its kind, within a node or between nodes, and each rank "
      "with the others. An outlier stayed 1.5 times as slow or more when it was measured again."};
  for (const Survey* survey : run.surveys) {
    section.blocks.emplace_back(survey_table(*survey));
    section.blocks.emplace_back(outlier_table(*survey));
    if (survey->unlisted > 0)
      section.blocks.emplace_back(Notes{{.title = unlisted_text(*survey), .tone = Tone::warning}});
    section.blocks.emplace_back(
        Charts{link_matrix(*survey, SurveyMetric::latency), link_matrix(*survey, SurveyMetric::bandwidth)});
    section.blocks.emplace_back(Charts{speed_matrix(*survey)});
  }
  return section;
}

}  // namespace wavebench::page
