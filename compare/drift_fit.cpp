// fit_drifts(): tells steps that go the same way from a ramp between two levels.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "compare/level_fit.h"

namespace wavebench {
namespace {

using Steps = std::span<const std::size_t>;

// A change over fewer values than this is a step.
constexpr std::size_t shortest_drift = 5;
// The steps have passed their tests, so each pays only this share of the penalty again. At the full price, a
// flight of real steps would pass for a drift.
constexpr double penalty_share = 0.4;
// The log-likelihood that a drift must gain over one step, since it has a second end to choose.
constexpr double drift_surcharge = 3;
// This is divided by its length and added, since noise beside a step easily looks like a short drift.
constexpr double brevity_cost = 15;
// What each end of a drift must gain by being inside the series. Noise alone would move it in a little.
constexpr double inner_end_cost = 2;
// In scales. A value further from its neighbours is an outlier, and a smaller jump may be only noise.
constexpr double noise_reach = 3;

// A level of `from` up to the value `start`, a straight line, and a level of `to` from the value `stop` on.
struct Ramp {
  std::size_t start = 0;
  std::size_t stop = 0;
  double from = 0;
  double to = 0;
  double gain = -std::numeric_limits<double>::infinity();

  double at(std::size_t i) const {
    return std::lerp(
        from, to,
        static_cast<double>(std::clamp(i, start, stop) - start) / static_cast<double>(stop - start));
  }
};

// Least squares on running sums, so that each pair of ends is tried in constant time.
class RampSearch {
 public:
  RampSearch(LogTimes values, double scale) : size_(values.size()), scale_(scale) {
    for (std::size_t i = 0; i < size_; ++i) {
      sums_.push_back(sums_.back() + values[i]);
      moments_.push_back(moments_.back() + static_cast<double>(i) * values[i]);
    }
  }

  // Tries the ends on a grid, and then on finer ones round the best pair.
  Ramp best() const {
    constexpr std::size_t grid = 16;
    Ramp best = ramp(0, size_ - 1);
    for (std::size_t reach = size_; reach > 0; reach /= grid / 4) {
      const std::size_t stride = reach / grid + 1;
      const Ramp centre = best;
      const auto near = [&](std::size_t place, std::size_t k) {
        return std::min(std::max(place + k * stride, grid * stride) - grid * stride, size_ - 1);
      };
      for (std::size_t a = 0; a <= 2 * grid; ++a) {
        for (std::size_t b = 0; b <= 2 * grid; ++b) {
          if (near(centre.stop, b) < near(centre.start, a) + shortest_drift) continue;
          const Ramp trial = ramp(near(centre.start, a), near(centre.stop, b));
          if (trial.gain > best.gain) best = trial;
        }
      }
    }
    return best;
  }

 private:
  // Regresses the values on a shape that rises from 0 at `start` to 1 at `stop`.
  Ramp ramp(std::size_t start, std::size_t stop) const {
    const auto count = static_cast<double>(size_);
    const auto length = static_cast<double>(stop - start);
    const auto after = static_cast<double>(size_ - stop);
    const double shape = (length - 1) / 2 + after;
    const double squares = (length - 1) * (2 * length - 1) / (6 * length) + after;
    const double products =
        (moments_[stop] - moments_[start] - static_cast<double>(start) * (sums_[stop] - sums_[start])) /
            length +
        sums_[size_] - sums_[stop];
    const double covariance = products - shape * sums_[size_] / count;
    const double rise = covariance / (squares - shape * shape / count);
    const double from = (sums_[size_] - rise * shape) / count;
    const int inner_ends = (start > 0 ? 1 : 0) + (stop + 1 < size_ ? 1 : 0);
    return {start, stop, from, from + rise,
            rise * covariance / (2 * scale_ * scale_) - inner_end_cost * inner_ends};
  }

  std::size_t size_;
  double scale_;
  std::vector<double> sums_{0};
  std::vector<double> moments_{0};
};

class DriftFitter {
 public:
  DriftFitter(LogTimes values, const Scatter& scatter, double penalty)
      : values_(values),
        scatter_(scatter),
        penalty_(penalty_share * penalty),
        tamed_(running_median(values, 2)) {
    const double reach = noise_reach * scatter.scale;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::abs(values[i] - tamed_[i]) < reach) tamed_[i] = values[i];
    }
    // The medians level off at the end. There, a value that keeps up the slope is no outlier.
    for (std::size_t i = std::max<std::size_t>(values.size(), shortest_drift) - 2; i < values.size(); ++i) {
      const double slope = tamed_[i - 1] - tamed_[i - 2];
      if (std::abs(values[i] - tamed_[i - 1] - slope) < std::abs(slope)) tamed_[i] = values[i];
    }
    fit_.levels.resize(values.size());
  }

  LevelFit fit(Steps steps) && {
    const auto bound = [&](std::size_t k) { return k < steps.size() ? steps[k] : values_.size(); };
    const auto rises = [&](std::size_t k) {
      return level(steps[k], bound(k + 1)) > level(k == 0 ? 0 : steps[k - 1], steps[k]);
    };
    if (steps.empty()) explain(0, values_.size(), steps);
    for (std::size_t first = 0, end = 0; first < steps.size(); first = end) {
      const bool direction = rises(first);
      for (end = first + 1; end < steps.size() && rises(end) == direction;) ++end;
      explain(first == 0 ? 0 : fit_.transitions.back().last, bound(end), steps.subspan(first, end - first));
    }
    join_drifts();
    return std::move(fit_);
  }

 private:
  double level(std::size_t begin, std::size_t end) const {
    return scatter_.level(values_.subspan(begin, end - begin));
  }

  // The step with the largest jump between the few values on each side of it.
  std::size_t sharpest(std::size_t begin, std::size_t end, Steps steps) const {
    const auto jump = [&](std::size_t step) {
      return std::abs(level(step, std::min(step + shortest_drift, end)) -
                      level(step - std::min(shortest_drift, step - begin), step));
    };
    return static_cast<std::size_t>(std::ranges::max_element(steps, {}, jump) - steps.begin());
  }

  // Fits the values from `begin` to `end`, whose steps all go one way, and returns the loss and penalties.
  // They are one ramp, or else the sharpest step is real and each side of it is fitted in the same way.
  double explain(std::size_t begin, std::size_t end, Steps steps) {
    const LogTimes values = values_.subspan(begin, end - begin);
    if (steps.empty()) {
      const double flat = level(begin, end);
      for (std::size_t i = begin; i < end; ++i) fit_.levels[i] = flat;
      return scatter_.loss(values, flat);
    }
    const std::size_t earlier = fit_.transitions.size();
    const std::size_t k = sharpest(begin, end, steps);
    double split = penalty_ + explain(begin, steps[k], steps.first(k));
    fit_.transitions.push_back({steps[k], steps[k]});
    split += explain(steps[k], end, steps.subspan(k + 1));
    if (values.size() <= shortest_drift) return split;

    double best = split;
    for (const bool is_compound : {true, false}) {
      const auto [place, levels] = fit_ramp(begin, end, is_compound);
      double cost =
          penalty_ + drift_surcharge + brevity_cost / static_cast<double>(place.last - place.first + 1);
      for (std::size_t i = 0; i < values.size(); ++i) cost += scatter_.loss(values[i] - levels[i]);
      if (!(cost < best)) continue;
      best = cost;
      std::ranges::copy(levels, std::span(fit_.levels).subspan(begin).begin());
      fit_.transitions.resize(earlier);
      fit_.transitions.push_back(place);
    }
    return best;
  }

  // A compound drift adds the same percentage with each value, and the other kind the same time. The levels
  // are not numbers if that would go below zero.
  std::pair<Transition, std::vector<double>> fit_ramp(std::size_t begin, std::size_t end,
                                                      bool is_compound) const {
    const double middle = tamed_[std::midpoint(begin, end)];
    std::vector<double> values;
    for (std::size_t i = begin; i < end; ++i)
      values.push_back(is_compound ? tamed_[i] : std::exp(tamed_[i] - middle));
    const Ramp ramp = RampSearch(values, scatter_.scale).best();
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = is_compound ? ramp.at(i) : middle + std::log(ramp.at(i));
    return {{begin + ramp.start + 1, begin + ramp.stop}, values};
  }

  // A curved drift is fitted as several straight ones, with small steps between them.
  void join_drifts() {
    const auto pace = [&](const Transition& item) {
      return std::abs(fit_.size_of(item)) / static_cast<double>(item.last - item.first + 1);
    };
    const auto continues = [&](const Transition& drift, const Transition& other, std::size_t gap) {
      if (!drift.is_drift() || 2 * gap > drift.last - drift.first) return false;
      if (std::abs(fit_.size_of(other)) < noise_reach * (scatter_.scale + pace(drift))) return true;
      return other.is_drift() && fit_.size_of(drift) * fit_.size_of(other) > 0;
    };
    std::vector<Transition> joined;
    for (Transition item : fit_.transitions) {
      for (; !joined.empty(); joined.pop_back()) {
        const std::size_t gap = item.first - joined.back().last;
        if (!continues(joined.back(), item, gap) && !continues(item, joined.back(), gap)) break;
        item.first = joined.back().first;
      }
      joined.push_back(item);
    }
    fit_.transitions = std::move(joined);
  }

  LogTimes values_;
  Scatter scatter_;
  double penalty_;
  std::vector<double> tamed_;  // The values, with outliers replaced.
  LevelFit fit_;
};

}  // namespace

LevelFit fit_drifts(LogTimes values, const std::vector<std::size_t>& steps, const Scatter& scatter,
                    double penalty) {
  return DriftFitter(values, scatter, penalty).fit(steps);
}

}  // namespace wavebench
