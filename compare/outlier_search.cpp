#include "compare/outlier_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "core/median.h"
#include "results/survey_figures.h"

namespace wavebench {
namespace {

// An outlier is so many times as slow as its kind. A link that has lost half of its lanes is well above it,
// and one that crosses two more switches is below.
constexpr double outlier_ratio = 1.5;
// From here on a figure is measured again, and a trial counts against it.
constexpr double suspect_ratio = 1.2;
// Another socket or cache adds up to this many seconds, which can triple the latency within a node.
constexpr double latency_across_sockets = 0.5e-6;
// A suspect is cleared by two good trials, so noise costs few of these.
constexpr std::size_t suspect_trials = 7;
constexpr std::size_t controls_of_a_kind = 3;
// A rank or a node is slow as a whole if this share of its figures is.
constexpr double whole_share = 0.75;
// These bound the rounds, however much is slow. One wave is enough to name a node, which accounts for its
// other links.
constexpr int most_waves = 4;
constexpr int suspects_of_a_node = 16;
constexpr std::size_t most_outliers = 100;

using Scope = Outlier::Scope;
using Direction = Symptom::Direction;
using FigureKind = std::pair<SurveyMetric, int>;

RankPair pair_of(const Figure& figure) { return std::minmax(figure.from, figure.to); }

/// The pair's figures of that metric.
std::vector<Figure> figures_in(const RankPair& pair, SurveyMetric metric) {
  std::vector<Figure> figures{{metric, pair.first, pair.second}};
  if (metric == SurveyMetric::bandwidth) figures.push_back({metric, pair.second, pair.first});
  return figures;
}

double value_in(const PairReading& reading, const Figure& figure) {
  const double bandwidth = figure.from < figure.to ? reading.forth : reading.back;
  return std::array{reading.latency, bandwidth, reading.compute,
                    reading.memory}[static_cast<std::size_t>(figure.metric)];
}

/// The value that is `ratio` times as slow as `usual`.
double slowed(SurveyMetric metric, double usual, double ratio) {
  return metric == SurveyMetric::latency ? usual * ratio : usual / ratio;
}

void keep_better(Survey& survey, const SurveyFigures& figures, const std::vector<SurveyMetric>& metrics,
                 const std::vector<RankPair>& pairs, const std::vector<PairReading>& readings) {
  for (const SurveyMetric metric : metrics) {
    figures_of(survey, metric).resize(figures.count(metric));
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      for (const Figure& figure : figures_in(pairs[index], metric)) {
        float& kept = figures_of(survey, metric)[figures.place(figure)];
        const double value = value_in(readings[index], figure);
        if (kept == 0 || slowness(metric, value, kept) < 1) kept = static_cast<float>(value);
      }
    }
  }
}

/// Adds to the outlier that has the same culprit, if there is one. Two directions that are alike become one.
void add_symptom(std::vector<Outlier>& outliers, const Outlier& culprit, const Symptom& symptom) {
  const auto identity = [](const Outlier& item) { return std::tuple(item.scope, item.rank, item.peer); };
  auto known = std::ranges::find(outliers, identity(culprit), identity);
  if (known == outliers.end()) known = outliers.insert(known, culprit);
  for (Symptom& other : known->symptoms) {
    const auto [low, high] = std::minmax(other.value, symptom.value);
    if (other.metric != symptom.metric || other.within_node != symptom.within_node ||
        high > outlier_ratio * low)
      continue;
    other.direction = Direction::both;
    other.value = std::sqrt(other.value * symptom.value);
    return;
  }
  known->symptoms.push_back(symptom);
}

/// The search among the links, or among the ranks' speeds.
class OutlierSearch {
 public:
  OutlierSearch(Survey& survey, std::vector<SurveyMetric> metrics, const MeasureRound& measure)
      : survey_(survey),
        figures_(survey),
        metrics_(std::move(metrics)),
        of_links_(is_of_links(metrics_.front())),
        measure_(measure),
        is_named_(survey.nodes.size()) {
    for (const SurveyMetric metric : metrics_) {
      for (const auto& [kind, value] : figures_.usual(metric)) usual_[{metric, kind}] = value;
    }
    choose_suspects_and_controls();
  }

  void run() {
    for (int wave = 0; wave < most_waves && !waiting_.empty(); ++wave) {
      try_suspects(take_wave());
      name_wholes(Scope::node);
      if (of_links_) name_wholes(Scope::rank);
      std::erase_if(waiting_, [this](const auto& item) { return is_explained(item.second); });
    }
    const auto is_far_out = [](const auto& item) { return item.first >= outlier_ratio; };
    survey_.unlisted += std::ranges::count_if(waiting_, is_far_out) + name_the_rest();
  }

 private:
  struct Suspect {
    Figure figure{};
    std::vector<double> ratios{};  ///< Of each trial, to the controls.
    std::vector<double> values{};
  };

  FigureKind kind_of(const Figure& figure) const { return {figure.metric, figures_.kind(figure)}; }
  double usual(const Figure& figure) const { return usual_.at(kind_of(figure)); }
  double ratio(const Figure& figure) const {
    return slowness(figure.metric, figures_.value(figure), usual(figure));
  }
  bool is_local(const Figure& figure) const {
    return of_links_ && figures_.kind(figure) == SurveyFigures::within_node;
  }
  bool looks_slow(const Figure& figure) const {
    if (figure.metric == SurveyMetric::latency && is_local(figure) &&
        figures_.value(figure) < usual(figure) + latency_across_sockets)
      return false;
    return ratio(figure) >= suspect_ratio;
  }
  bool is_explained(const RankPair& pair) const {
    return is_named_[static_cast<std::size_t>(pair.first)] ||
           is_named_[static_cast<std::size_t>(pair.second)];
  }

  /// The controls of a kind are the pairs that are nearest to the usual, and not suspects if that can be.
  void choose_suspects_and_controls() {
    std::map<FigureKind, std::set<std::tuple<bool, double, RankPair>>> nearest;
    figures_.for_each(metrics_.front(), [&](const Figure& first) {
      const RankPair pair = pair_of(first);
      double worst = 0;
      for (const SurveyMetric metric : metrics_) {
        bool is_slow = false;
        double distance = 0;
        for (const Figure& figure : figures_in(pair, metric)) {
          if (looks_slow(figure)) {
            is_slow = true;
            worst = std::max(worst, ratio(figure));
          }
          distance += std::abs(std::log(ratio(figure)));
        }
        auto& chosen = nearest[kind_of({metric, pair.first, pair.second})];
        chosen.emplace(is_slow, distance, pair);
        if (chosen.size() > controls_of_a_kind) chosen.erase(std::prev(chosen.end()));
      }
      if (worst > 0) waiting_.emplace_back(worst, pair);
    });
    std::ranges::sort(waiting_, std::greater());
    for (const auto& [kind, chosen] : nearest) {
      for (const auto& [is_slow, distance, pair] : chosen) {
        if (!is_slow || controls_[kind].empty()) controls_[kind].push_back(pair);
      }
    }
  }

  /// The slow figures of the slowest pairs that wait.
  std::vector<Suspect> take_wave() {
    std::vector<Suspect> wave;
    std::vector<std::pair<double, RankPair>> later;
    std::map<int, int> taken;
    for (const auto& [worst, pair] : waiting_) {
      const std::set nodes{figures_.node_of(pair.first), figures_.node_of(pair.second)};
      if (std::ranges::any_of(nodes, [&](int node) { return taken[node] == suspects_of_a_node; })) {
        later.emplace_back(worst, pair);
        continue;
      }
      for (const int node : nodes) ++taken[node];
      for (const SurveyMetric metric : metrics_) {
        for (const Figure& figure : figures_in(pair, metric)) {
          if (looks_slow(figure)) wave.push_back({figure});
        }
      }
    }
    waiting_ = std::move(later);
    return wave;
  }

  /// A node takes part in one link at a time, since its ranks share its network adapter.
  std::map<RankPair, PairReading> measure_apart(const std::set<RankPair>& pairs) const {
    std::map<RankPair, PairReading> readings;
    for (std::vector<RankPair> left(pairs.begin(), pairs.end()); !left.empty();) {
      std::vector<RankPair> round;
      std::vector<RankPair> later;
      std::set<int> busy;
      for (const RankPair& pair : left) {
        const int first = figures_.node_of(pair.first);
        const int second = figures_.node_of(pair.second);
        const bool must_wait = of_links_ && (busy.contains(first) || busy.contains(second));
        (must_wait ? later : round).push_back(pair);
        if (!must_wait) busy.insert({first, second});
      }
      const std::vector<PairReading> found = measure_(round);
      for (std::size_t index = 0; index < round.size(); ++index) readings[round[index]] = found[index];
      left = std::move(later);
    }
    return readings;
  }

  /// How many times as slow as its controls the figure was in one trial. Of their middle two, it takes the
  /// faster: a job of two ranks has only the other direction to go by.
  double trial_ratio(const Figure& figure, const std::map<RankPair, PairReading>& readings) const {
    const double value = value_in(readings.at(pair_of(figure)), figure);
    std::vector<double> ratios;
    for (const RankPair& pair : controls_.at(kind_of(figure))) {
      for (const Figure& control : figures_in(pair, figure.metric))
        ratios.push_back(slowness(figure.metric, value, value_in(readings.at(pair), control)));
    }
    std::ranges::sort(ratios);
    return ratios[ratios.size() / 2];
  }

  /// Measures the suspects beside their controls, so that a slow period of the machine touches both.
  void try_suspects(std::vector<Suspect> suspects) {
    while (!suspects.empty()) {
      std::set<RankPair> pairs;
      for (const Suspect& suspect : suspects) {
        const std::vector<RankPair>& controls = controls_.at(kind_of(suspect.figure));
        pairs.insert(controls.begin(), controls.end());
        pairs.insert(pair_of(suspect.figure));
      }
      const std::map<RankPair, PairReading> readings = measure_apart(pairs);
      std::vector<Suspect> undecided;
      for (Suspect& suspect : suspects) {
        suspect.values.push_back(value_in(readings.at(pair_of(suspect.figure)), suspect.figure));
        suspect.ratios.push_back(trial_ratio(suspect.figure, readings));
        if (!decide(suspect)) undecided.push_back(std::move(suspect));
      }
      suspects = std::move(undecided);
    }
  }

  /// False if it needs another trial.
  bool decide(const Suspect& suspect) {
    const auto below = [&suspect](double limit) {
      return static_cast<std::size_t>(
          std::ranges::count_if(suspect.ratios, [limit](double trial) { return trial < limit; }));
    };
    const bool is_cleared = below(suspect_ratio) >= 2 || below(outlier_ratio) > suspect_trials / 2;
    if (!is_cleared && suspect.ratios.size() < suspect_trials) return false;
    const Figure& figure = suspect.figure;
    // Noise only slows, so one that is cleared gets the benefit of the doubt. An outlier gets what was
    // measured, unless that is no longer slow beside the other figures, which shared their adapters.
    double found = std::max(1.0, std::ranges::min(suspect.ratios));
    if (!is_cleared) found = slowness(figure.metric, median(suspect.values), usual(figure));
    if (!is_cleared && found < outlier_ratio) found = median(suspect.ratios);
    figures_of(survey_, figure.metric)[figures_.place(figure)] =
        static_cast<float>(slowed(figure.metric, usual(figure), found));
    if (!is_cleared && looks_slow(figure)) confirmed_.push_back(figure);
    return true;
  }

  /// The ranks of the node that `rank` is the first of, or that rank alone.
  std::vector<int> members(Scope scope, int rank) const {
    return scope == Scope::node ? figures_.ranks_of(figures_.node_of(rank)) : std::vector{rank};
  }

  /// The symptom, if most figures of the ranks that are like `model` are slow. The model starts at one of
  /// them, or ends there if `direction` is in.
  std::optional<Symptom> common_symptom(const std::vector<int>& ranks, const Figure& model,
                                        Direction direction) const {
    std::vector<double> ratios;
    double slow = 0;
    for (const int rank : ranks) {
      if (of_links_ && !std::ranges::binary_search(figures_.ends(), rank)) continue;
      for (const int other : of_links_ ? figures_.ends() : std::vector{rank}) {
        const Figure figure = direction == Direction::in ? Figure{model.metric, other, rank}
                                                         : Figure{model.metric, rank, other};
        if ((of_links_ && other == rank) || kind_of(figure) != kind_of(model) ||
            is_explained(pair_of(figure)))
          continue;
        ratios.push_back(ratio(figure));
        slow += looks_slow(figure) ? 1 : 0;
      }
    }
    if (slow < whole_share * static_cast<double>(ratios.size()) || median(ratios) < outlier_ratio)
      return std::nullopt;
    return Symptom{model.metric, direction, is_local(model),
                   slowed(model.metric, usual(model), median(ratios)), usual(model)};
  }

  /// Names the nodes of several ranks, or the ranks, that are slow as a whole. Those with the most slow
  /// figures come first, since each of these has another end that is not to blame.
  void name_wholes(Scope scope) {
    using Evidence = std::map<std::pair<FigureKind, Direction>, std::vector<Figure>>;
    std::map<int, Evidence> candidates;
    std::map<int, int> slow;
    const auto owner = [&](int rank) {
      return scope == Scope::node ? figures_.ranks_of(figures_.node_of(rank)).front() : rank;
    };
    for (const Figure& figure : confirmed_) {
      const bool has_direction = figure.metric == SurveyMetric::bandwidth;
      for (const auto& [rank, direction] :
           {std::pair(figure.from, Direction::out), {figure.to, Direction::in}}) {
        if (scope == Scope::node && figures_.ranks_of(figures_.node_of(rank)).size() == 1) continue;
        candidates[owner(rank)][{kind_of(figure), has_direction ? direction : Direction::both}].push_back(
            figure);
        ++slow[owner(rank)];
      }
    }
    for (const auto& [worst, pair] : waiting_) {
      for (const int rank : {pair.first, pair.second}) ++slow[owner(rank)];
    }
    std::vector<int> order;
    order.reserve(candidates.size());
    for (const auto& [rank, evidence] : candidates) order.push_back(rank);
    std::ranges::stable_sort(order, std::greater(), [&slow](int rank) { return slow.at(rank); });

    for (const int rank : order) {
      const std::vector<int> ranks = members(scope, rank);
      bool is_slow = false;
      for (const auto& [key, figures] : candidates[rank]) {
        std::set<RankPair> witnesses;
        for (const Figure& figure : figures) {
          if (!is_explained(pair_of(figure))) witnesses.insert(pair_of(figure));
        }
        if (witnesses.size() < 2) continue;
        if (const std::optional<Symptom> symptom = common_symptom(ranks, figures.front(), key.second)) {
          add_symptom(survey_.outliers, {scope, rank, rank}, *symptom);
          is_slow = true;
        }
      }
      for (const int member : is_slow ? ranks : std::vector<int>{})
        is_named_[static_cast<std::size_t>(member)] = true;
    }
  }

  /// Names the links, or the ranks, that nothing else accounts for. Returns how many were too many.
  std::int64_t name_the_rest() {
    std::erase_if(confirmed_, [this](const Figure& figure) { return is_explained(pair_of(figure)); });
    std::ranges::stable_sort(confirmed_, std::greater(),
                             [this](const Figure& figure) { return ratio(figure); });
    std::set<RankPair> listed;
    std::set<RankPair> unlisted;
    for (const Figure& figure : confirmed_) {
      const RankPair pair = pair_of(figure);
      if (!listed.contains(pair) && listed.size() == most_outliers) {
        unlisted.insert(pair);
        continue;
      }
      listed.insert(pair);
      const Direction way = figure.from < figure.to ? Direction::out : Direction::in;
      add_symptom(survey_.outliers, {of_links_ ? Scope::link : Scope::rank, pair.first, pair.second},
                  {figure.metric, figure.metric == SurveyMetric::bandwidth ? way : Direction::both,
                   is_local(figure), figures_.value(figure), usual(figure)});
    }
    return std::ssize(unlisted);
  }

  Survey& survey_;
  SurveyFigures figures_;
  std::vector<SurveyMetric> metrics_;
  bool of_links_;
  const MeasureRound& measure_;
  std::map<FigureKind, double> usual_;
  std::map<FigureKind, std::vector<RankPair>> controls_;
  std::vector<std::pair<double, RankPair>> waiting_;  // Suspects that have had no trial, the slowest first.
  std::vector<Figure> confirmed_;
  std::vector<bool> is_named_;  // For each rank: whether it, or its node, is slow as a whole.
};

}  // namespace

// A round-robin tournament. Two ends meet in the round that is their sum, modulo an odd number. The end that
// would meet itself sits out, or meets the last end if their number is even.
void measure_all_links(Survey& survey, const MeasureRound& measure) {
  const SurveyFigures figures(survey);
  const std::vector<int>& ends = figures.ends();
  const std::size_t rounds = ends.size() - 1 + ends.size() % 2;
  for (std::size_t round = 0; round < rounds; ++round) {
    std::vector<RankPair> pairs;
    for (std::size_t end = 0; end < rounds; ++end) {
      const std::size_t mirror = (round + rounds - end) % rounds;
      const std::size_t other = mirror == end ? rounds : mirror;
      if (end < other && other < ends.size()) pairs.emplace_back(ends[end], ends[other]);
    }
    keep_better(survey, figures, {SurveyMetric::latency, SurveyMetric::bandwidth}, pairs, measure(pairs));
  }
}

void find_outliers(Survey& survey, const MeasureRound& measure) {
  const std::vector speeds{SurveyMetric::compute, SurveyMetric::memory};
  std::vector<RankPair> ranks;
  ranks.reserve(survey.nodes.size());
  for (int rank = 0; rank < std::ssize(survey.nodes); ++rank) ranks.emplace_back(rank, rank);
  keep_better(survey, SurveyFigures(survey), speeds, ranks, measure(ranks));

  OutlierSearch(survey, {SurveyMetric::latency, SurveyMetric::bandwidth}, measure).run();
  OutlierSearch(survey, speeds, measure).run();
  for (Outlier& outlier : survey.outliers) std::ranges::stable_sort(outlier.symptoms, {}, &Symptom::metric);
  std::ranges::stable_sort(survey.outliers, std::greater(),
                           [](const Outlier& item) { return slowness(item); });
}

}  // namespace wavebench
