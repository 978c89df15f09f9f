// The figures of a survey: where each is kept, which are of one kind, and what is usual for a kind.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "results/result_file.h"

namespace wavebench {

inline constexpr std::array survey_metrics{SurveyMetric::latency, SurveyMetric::bandwidth,
                                           SurveyMetric::compute, SurveyMetric::memory};
inline constexpr std::array survey_metric_names{"latency", "bandwidth", "compute", "memory"};

inline bool is_of_links(SurveyMetric metric) { return metric <= SurveyMetric::bandwidth; }

/// How many times as slow as `usual` the value is.
inline double slowness(SurveyMetric metric, double value, double usual) {
  return metric == SurveyMetric::latency ? value / usual : usual / value;
}

/// That of its worst symptom.
double slowness(const Outlier& outlier);

/// One measured number. `from` and `to` are ranks, and are the same for compute and memory.
struct Figure {
  SurveyMetric metric = SurveyMetric::latency;
  int from = 0;
  int to = 0;
};

/// A view of a survey whose `nodes` and `hosts` are set.
class SurveyFigures {
 public:
  /// The two kinds of link.
  static constexpr int between_nodes = 0;
  static constexpr int within_node = 1;

  explicit SurveyFigures(const Survey& survey);

  /// The ranks between which links are measured.
  const std::vector<int>& ends() const { return ends_; }
  int node_of(int rank) const { return survey_.nodes[static_cast<std::size_t>(rank)]; }
  const std::vector<int>& ranks_of(int node) const { return ranks_[static_cast<std::size_t>(node)]; }

  /// The length of the survey's array for that metric, and a figure's place in it.
  std::size_t count(SurveyMetric metric) const;
  std::size_t place(const Figure& figure) const;
  double value(const Figure& figure) const;

  /// Only figures of one metric and one kind are compared. Ranks share their node's memory bandwidth, so
  /// the kind of that is the number of ranks on the node.
  int kind(const Figure& figure) const;
  /// A latency is visited once, from the lower rank.
  void for_each(SurveyMetric metric, const std::function<void(const Figure&)>& visit) const;
  /// For each kind, the median without the slowest node, or else without the slowest rank. In a small job,
  /// one of those has half of the links or more.
  std::map<int, double> usual(SurveyMetric metric) const;

 private:
  const Survey& survey_;
  std::vector<std::vector<int>> ranks_;
  std::vector<int> ends_;
};

/// The survey's array for that metric.
auto& figures_of(auto& survey, SurveyMetric metric) {
  return *std::array{&survey.latency, &survey.bandwidth, &survey.compute,
                     &survey.memory}[static_cast<std::size_t>(metric)];
}

/// The median and the worst of one metric. Those of links are for one kind.
struct SurveyRow {
  SurveyMetric metric = SurveyMetric::latency;
  bool within_node = false;
  std::string title{};  ///< Such as "latency between nodes".
  double median = 0;
  double worst = 0;
};

std::vector<SurveyRow> survey_rows(const Survey& survey);

/// Those rows as counters, and the number of outliers.
Counters survey_counters(const Survey& survey);

/// Adds another launch. If `surveys` has that case on the same hosts, its figures become the geometric means
/// over the launches, and its outliers count the launches that found them.
void add_survey(std::vector<Survey>& surveys, const Survey& more);

/// Whether half of the launches found it, or more. Only such an outlier is held against the machine.
inline bool is_repeated(const Outlier& outlier, const Survey& survey) {
  return outlier.launches >= survey.launches - outlier.launches;
}

}  // namespace wavebench
