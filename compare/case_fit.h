// Every case of a timeline, with its noise measured and its levels fitted.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/history.h"
#include "compare/level_fit.h"

namespace wavebench {

/// Noise reaches this many scales.
constexpr double usual_excess = 3;

struct CaseFit {
  std::string name{};
  const CaseTimeline* timeline = nullptr;
  std::vector<double> values{};  ///< The logarithm of each reading.
  Scatter scatter{};
  LevelFit fit{};

  std::size_t file_of(std::size_t value) const { return timeline->readings[value].file; }
};

/// The cases with at least two readings. They point into `timeline`.
std::vector<CaseFit> fit_cases(const Timeline& timeline, std::optional<double> max_ratio);

/// A change at the values that `place` gives, between two logarithms of times.
LevelChange change_at(const Timeline& timeline, const CaseFit& item, Transition place, double from,
                      double to);

/// Sets `history.slower` and `history.suspects`.
void judge_newest(const Timeline& timeline, const std::vector<CaseFit>& cases, History& history);

}  // namespace wavebench
