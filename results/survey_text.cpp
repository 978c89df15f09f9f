#include "results/survey_text.h"

#include <algorithm>
#include <set>

#include "core/text.h"
#include "core/wording.h"
#include "results/survey_figures.h"
#include "results/terminal_table.h"

namespace wavebench {
namespace {

std::string host_text(const Survey& survey, int rank) {
  const auto node = static_cast<std::size_t>(survey.nodes[static_cast<std::size_t>(rank)]);
  const bool is_shared = std::ranges::count(survey.hosts, survey.hosts[node]) > 1;
  return with_note(survey.hosts[node], is_shared ? "node " + std::to_string(node) : "");
}

std::string symptom_name(const Survey& survey, const Outlier& outlier, const Symptom& symptom) {
  std::string name = survey_metric_names[static_cast<std::size_t>(symptom.metric)];
  if (!is_of_links(symptom.metric)) return name + " speed";
  const bool is_out = symptom.direction == Symptom::Direction::out;
  if (outlier.scope == Outlier::Scope::link) {
    if (symptom.direction == Symptom::Direction::both) return name;
    return name + " from rank " + std::to_string(is_out ? outlier.rank : outlier.peer) + " to rank " +
           std::to_string(is_out ? outlier.peer : outlier.rank);
  }
  if (symptom.direction != Symptom::Direction::both) name.insert(0, is_out ? "outgoing " : "incoming ");
  if (survey.hosts.size() == 1) return name + " with other ranks";
  return name + (symptom.within_node ? " within the node" : " with other nodes");
}

std::string outlier_sentence(const Survey& survey, const Outlier& outlier) {
  return culprit_text(survey, outlier) + " is slow: " + symptoms_text(survey, outlier);
}

std::vector<std::string> summary_lines(const Survey& survey) {
  std::vector<std::vector<std::string>> rows{{"", "median", "worst"}};
  for (const SurveyRow& row : survey_rows(survey)) {
    rows.push_back({row.title, figure_text(row.metric, row.median), figure_text(row.metric, row.worst)});
  }
  const std::string table = align_columns(rows);
  std::vector<std::string> lines;
  for (const std::string_view line : split(table, '\n')) lines.emplace_back(line);
  lines.pop_back();
  return lines;
}

}  // namespace

std::vector<std::string> outlier_sentences(const ResultFile& results) {
  std::vector<std::string> sentences;
  std::set<std::string> named;
  for (const Survey& survey : results.surveys) {
    for (const Outlier& outlier : survey.outliers) {
      if (is_repeated(outlier, survey) && named.insert(culprit_text(survey, outlier)).second)
        sentences.push_back(outlier_sentence(survey, outlier));
    }
  }
  return sentences;
}

std::string rank_text(const Survey& survey, int rank) {
  return "rank " + std::to_string(rank) + " on " + host_text(survey, rank);
}

std::string culprit_text(const Survey& survey, const Outlier& outlier) {
  if (outlier.scope == Outlier::Scope::node) return "the node " + host_text(survey, outlier.rank);
  if (outlier.scope == Outlier::Scope::rank) return rank_text(survey, outlier.rank);
  return "the link between " + rank_text(survey, outlier.rank) + " and " + rank_text(survey, outlier.peer);
}

std::string symptoms_text(const Survey& survey, const Outlier& outlier) {
  const auto describe = [&](const Symptom& symptom) {
    return symptom_name(survey, outlier, symptom) + " is " + figure_text(symptom.metric, symptom.value) +
           " (usually " + figure_text(symptom.metric, symptom.usual) + ")";
  };
  return join(texts_of(outlier.symptoms, describe), "; ");
}

std::string figure_text(SurveyMetric metric, double value) {
  if (metric == SurveyMetric::latency) return format_seconds(value);
  return format_rate(value, metric == SurveyMetric::compute ? "FLOP/s" : "B/s");
}

std::string unlisted_text(const Survey& survey) {
  if (survey.unlisted == 0) return "";
  return std::to_string(survey.unlisted) + " more links or ranks looked slow, but were too many to follow up";
}

std::string surveys_text(const ResultFile& results) {
  std::string text;
  for (const Survey& survey : results.surveys) {
    std::vector<std::string> lines = summary_lines(survey);
    if (std::ranges::none_of(survey.outliers, [&](const Outlier& item) { return is_repeated(item, survey); }))
      lines.emplace_back("No link, rank or node stands out.");
    for (const Outlier& outlier : survey.outliers) {
      const std::string mark = is_repeated(outlier, survey)
                                   ? "OUTLIER: "
                                   : "In only " + std::to_string(outlier.launches) + " of " +
                                         std::to_string(survey.launches) + " launches: ";
      lines.push_back(mark + outlier_sentence(survey, outlier));
    }
    if (survey.unlisted > 0) lines.push_back(unlisted_text(survey));
    text += terminal_list(escape_controls(survey.name) + ", on " + count_text(survey.hosts.size(), "node"),
                          lines);
  }
  return text;
}

}  // namespace wavebench
