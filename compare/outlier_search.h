// Decides which pairs of a job to measure, and which links, ranks and nodes are slow. It knows no MPI.
// docs/mpi-links.md gives the method.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "results/survey.h"

namespace wavebench {

/// Two ranks, the lower first, stand for their link. The same rank twice stands for its own speeds.
using RankPair = std::pair<int, int>;

/// What was measured of a pair, in the units of SurveyMetric.
struct PairReading {
  double latency = 0;
  double forth = 0;  ///< The bandwidth from the first rank to the second.
  double back = 0;
  double compute = 0;
  double memory = 0;
};

/// Measures pairs that have no rank in common, and returns a reading for each. They are all links, or all
/// ranks.
using MeasureRound = std::function<std::vector<PairReading>(const std::vector<RankPair>&)>;

/// Measures every link once, in as many rounds as there are ends, or one fewer. `survey` must have its nodes
/// and hosts. A figure that it has already is replaced only by a better one.
void measure_all_links(Survey& survey, const MeasureRound& measure);

/// Measures the ranks' speeds, measures again whatever looks slow, and sets the survey's outliers. A figure
/// that was measured again is replaced.
void find_outliers(Survey& survey, const MeasureRound& measure);

}  // namespace wavebench
