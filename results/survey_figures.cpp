#include "results/survey_figures.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <utility>

#include "core/median.h"

namespace wavebench {
namespace {

/// Of the figures of one kind, the node or the rank whose own are the slowest on average.
class SlowestOwner {
 public:
  void add(int first, int second, double log_time) {
    ++figures_;
    totals_.resize(std::max(totals_.size(), static_cast<std::size_t>(std::max(first, second)) + 1));
    totals_[static_cast<std::size_t>(first)].add(log_time);
    if (second != first) totals_[static_cast<std::size_t>(second)].add(log_time);
  }

  /// -1 if no figure would be left without it.
  int find() const {
    const auto slowest = std::ranges::max_element(totals_, {}, &Total::mean);
    return slowest->count < figures_ ? static_cast<int>(slowest - totals_.begin()) : -1;
  }

 private:
  struct Total {
    double sum = 0;
    double count = 0;

    void add(double value) {
      sum += value;
      ++count;
    }
    double mean() const { return count > 0 ? sum / count : -HUGE_VAL; }
  };

  std::vector<Total> totals_;
  double figures_ = 0;
};

}  // namespace

double slowness(const Outlier& outlier) {
  double worst = 0;
  for (const Symptom& symptom : outlier.symptoms)
    worst = std::max(worst, slowness(symptom.metric, symptom.value, symptom.usual));
  return worst;
}

SurveyFigures::SurveyFigures(const Survey& survey) : survey_(survey), ranks_(survey.hosts.size()) {
  for (int rank = 0; rank < std::ssize(survey.nodes); ++rank) {
    std::vector<int>& neighbours = ranks_[static_cast<std::size_t>(node_of(rank))];
    if (neighbours.empty() || !survey.by_node) ends_.push_back(rank);
    neighbours.push_back(rank);
  }
}

std::size_t SurveyFigures::count(SurveyMetric metric) const {
  if (!is_of_links(metric)) return survey_.nodes.size();
  const std::size_t square = ends_.size() * ends_.size();
  return metric == SurveyMetric::bandwidth ? square : (square - ends_.size()) / 2;
}

std::size_t SurveyFigures::place(const Figure& figure) const {
  if (!is_of_links(figure.metric)) return static_cast<std::size_t>(figure.from);
  const auto from = static_cast<std::size_t>(survey_.by_node ? node_of(figure.from) : figure.from);
  const auto to = static_cast<std::size_t>(survey_.by_node ? node_of(figure.to) : figure.to);
  if (figure.metric == SurveyMetric::bandwidth) return from * ends_.size() + to;
  const auto [low, high] = std::minmax(from, to);
  return high * (high - 1) / 2 + low;
}

double SurveyFigures::value(const Figure& figure) const {
  return figures_of(survey_, figure.metric)[place(figure)];
}

int SurveyFigures::kind(const Figure& figure) const {
  if (is_of_links(figure.metric))
    return node_of(figure.from) == node_of(figure.to) ? within_node : between_nodes;
  return figure.metric == SurveyMetric::memory ? static_cast<int>(ranks_of(node_of(figure.from)).size()) : 0;
}

void SurveyFigures::for_each(SurveyMetric metric, const std::function<void(const Figure&)>& visit) const {
  if (!is_of_links(metric)) {
    for (int rank = 0; rank < std::ssize(survey_.nodes); ++rank) visit({metric, rank, rank});
    return;
  }
  for (const int from : ends_) {
    for (const int to : ends_) {
      if (metric == SurveyMetric::latency ? from < to : from != to) visit({metric, from, to});
    }
  }
}

std::map<int, double> SurveyFigures::usual(SurveyMetric metric) const {
  struct Kind {
    SlowestOwner nodes{};
    SlowestOwner ranks{};
    int node = -1;
    int rank = -1;
    std::vector<float> others{};
  };
  std::map<int, Kind> kinds;
  for_each(metric, [&](const Figure& figure) {
    Kind& own = kinds[kind(figure)];
    const double log_time = std::log(slowness(metric, value(figure), 1));
    own.nodes.add(node_of(figure.from), node_of(figure.to), log_time);
    own.ranks.add(figure.from, figure.to, log_time);
  });
  for (auto& [key, own] : kinds) {
    own.node = own.nodes.find();
    if (own.node < 0) own.rank = own.ranks.find();
  }
  for_each(metric, [&](const Figure& figure) {
    Kind& own = kinds[kind(figure)];
    const auto is_left_out = [&](int rank) { return rank == own.rank || node_of(rank) == own.node; };
    if (!is_left_out(figure.from) && !is_left_out(figure.to))
      own.others.push_back(static_cast<float>(value(figure)));
  });
  std::map<int, double> medians;
  for (auto& [key, own] : kinds) {
    // Of the middle two, the faster.
    const auto middle = own.others.begin() + (std::ssize(own.others) - (metric == SurveyMetric::latency)) / 2;
    std::ranges::nth_element(own.others, middle);
    medians[key] = *middle;
  }
  return medians;
}

std::vector<SurveyRow> survey_rows(const Survey& survey) {
  const SurveyFigures figures(survey);
  std::vector<SurveyRow> rows;
  for (const SurveyMetric metric : survey_metrics) {
    std::map<bool, std::vector<double>> kinds;
    figures.for_each(metric, [&](const Figure& figure) {
      kinds[is_of_links(metric) && figures.kind(figure) == SurveyFigures::within_node].push_back(
          figures.value(figure));
    });
    for (auto& [is_local, values] : kinds) {
      const std::string name = survey_metric_names[static_cast<std::size_t>(metric)];
      const char* kind = !is_of_links(metric) ? " speed of a rank"
                         : is_local           ? " within a node"
                                              : " between nodes";
      const double worst =
          metric == SurveyMetric::latency ? std::ranges::max(values) : std::ranges::min(values);
      rows.push_back({metric, is_local, name + kind, median(std::move(values)), worst});
    }
  }
  return rows;
}

Counters survey_counters(const Survey& survey) {
  constexpr std::array names{"latency_seconds", "bytes_per_second", "flops_per_second",
                             "memory_bytes_per_second"};
  Counters counters{{"outliers", static_cast<double>(survey.outliers.size())}};
  for (const SurveyRow& row : survey_rows(survey)) {
    const std::string prefix = row.within_node && survey.hosts.size() > 1 ? "local_" : "";
    counters[prefix + "median_" + names[static_cast<std::size_t>(row.metric)]] = row.median;
    counters[prefix + "worst_" + names[static_cast<std::size_t>(row.metric)]] = row.worst;
  }
  return counters;
}

void add_survey(std::vector<Survey>& surveys, const Survey& more) {
  const auto identity = [](const Survey& item) {
    return std::tie(item.name, item.by_node, item.hosts, item.nodes);
  };
  const auto kept = std::ranges::find(surveys, identity(more), identity);
  if (kept == surveys.end()) return surveys.push_back(more);

  kept->launches += more.launches;
  const double weight = static_cast<double>(more.launches) / static_cast<double>(kept->launches);
  for (const SurveyMetric metric : survey_metrics) {
    std::vector<float>& means = figures_of(*kept, metric);
    std::ranges::transform(means, figures_of(more, metric), means.begin(),
                           [weight](double mean, double next) {
                             return static_cast<float>(mean > 0 ? mean * std::pow(next / mean, weight) : 0);
                           });
  }
  const auto culprit = [](const Outlier& item) { return std::tuple(item.scope, item.rank, item.peer); };
  for (const Outlier& outlier : more.outliers) {
    const auto known = std::ranges::find(kept->outliers, culprit(outlier), culprit);
    if (known == kept->outliers.end()) {
      kept->outliers.push_back(outlier);
    } else {
      known->launches += outlier.launches;
    }
  }
  std::ranges::stable_sort(kept->outliers, std::greater(),
                           [](const Outlier& item) { return slowness(item); });
  kept->unlisted = std::max(kept->unlisted, more.unlisted);
}

}  // namespace wavebench
