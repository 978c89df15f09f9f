// Each test looks at a set of sums: the differences of every new and base sample, or the means of every two
// paired differences. Its statistic is how many lie below 0, its estimate is their median, and its interval
// runs between two of them. There can be billions, so they are counted and never stored.
#include "compare/rank_tests.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <numeric>
#include <utility>

namespace wavebench {
namespace {

constexpr double interval_tail = 0.025;
// Up to 50 samples a side, or 70 pairs. Beyond that the normal approximation serves; in the far tail, where
// the corrected tests decide, it errs on the safe side.
constexpr std::int64_t most_sums_for_exact = 2500;
// Far below what a clock resolves, in a shift of logarithms.
constexpr double resolution = 1e-13;

// a[i] + b[j] for every i and j, or only for j >= i.
class Sums {
 public:
  Sums(std::vector<double> a, std::vector<double> b, bool triangle)
      : a_(std::move(a)), b_(std::move(b)), triangle_(triangle) {
    std::ranges::sort(a_);
    std::ranges::sort(b_);
  }

  std::int64_t count_up_to(double limit) const { return up_to(limit).count; }

  // The sum of that rank, from 0.
  double at(std::int64_t rank) const {
    double low = a_.front() + b_.front();
    double high = a_.back() + b_.back();
    while (high - low > resolution * std::max({1.0, -low, high})) {
      const double middle = std::midpoint(low, high);
      if (const Part part = up_to(middle); part.count > rank) {
        high = part.largest;
      } else {
        low = middle;
      }
    }
    return high;
  }

 private:
  struct Part {
    std::int64_t count = 0;
    double largest = -std::numeric_limits<double>::infinity();
  };

  Part up_to(double limit) const {
    Part part;
    std::size_t end = b_.size();
    for (std::size_t i = 0; i < a_.size(); ++i) {
      while (end > 0 && a_[i] + b_[end - 1] > limit) --end;
      const std::size_t begin = triangle_ ? i : 0;
      if (end <= begin) break;
      part.count += static_cast<std::int64_t>(end - begin);
      part.largest = std::max(part.largest, a_[i] + b_[end - 1]);
    }
    return part;
  }

  std::vector<double> a_;
  std::vector<double> b_;
  bool triangle_;
};

// The distribution of the count of sums below 0, when there is no shift.
struct NullCounts {
  std::int64_t sums = 0;
  double variance = 0;
  const std::vector<double>* exact = nullptr;  // Cumulative.

  double chance_of_at_most(std::int64_t count) const {
    if (exact != nullptr) return (*exact)[static_cast<std::size_t>(count)];
    const double below_mean = static_cast<double>(sums) / 2 - static_cast<double>(count) - 0.5;
    return std::erfc(below_mean / std::sqrt(variance) / std::numbers::sqrt2) / 2;
  }
};

std::vector<double> cumulative_shares(const std::vector<long double>& ways) {
  const long double total = std::accumulate(ways.begin(), ways.end(), 0.0L);
  std::vector<double> shares;
  shares.reserve(ways.size());
  long double so_far = 0;
  for (const long double count : ways) shares.push_back(static_cast<double>((so_far += count) / total));
  return shares;
}

// The coefficients of the Gaussian binomial: the product over i of (1 - q^(larger + i)) / (1 - q^i).
const std::vector<double>& exact_rank_sum(std::size_t smaller, std::size_t larger) {
  thread_local std::map<std::pair<std::size_t, std::size_t>, std::vector<double>> known;
  std::vector<double>& shares = known[{smaller, larger}];
  if (!shares.empty()) return shares;
  std::vector<long double> ways(smaller * larger + 1);
  ways[0] = 1;
  for (std::size_t i = 1; i <= smaller; ++i) {
    for (std::size_t u = ways.size() - 1; u >= larger + i; --u) ways[u] -= ways[u - larger - i];
    for (std::size_t u = i; u < ways.size(); ++u) ways[u] += ways[u - i];
  }
  return shares = cumulative_shares(ways);
}

// The coefficients of the product over the ranks of 1 + q^rank.
const std::vector<double>& exact_signed_rank(std::size_t pairs) {
  thread_local std::map<std::size_t, std::vector<double>> known;
  std::vector<double>& shares = known[pairs];
  if (!shares.empty()) return shares;
  std::vector<long double> ways(pairs * (pairs + 1) / 2 + 1);
  ways[0] = 1;
  for (std::size_t rank = 1; rank <= pairs; ++rank) {
    for (std::size_t w = ways.size() - 1; w >= rank; --w) ways[w] += ways[w - rank];
  }
  return shares = cumulative_shares(ways);
}

NullCounts rank_sum_counts(std::size_t n, std::size_t m) {
  NullCounts null{.sums = static_cast<std::int64_t>(n * m)};
  null.variance = static_cast<double>(null.sums) * static_cast<double>(n + m + 1) / 12;
  if (null.sums <= most_sums_for_exact) null.exact = &exact_rank_sum(std::min(n, m), std::max(n, m));
  return null;
}

NullCounts signed_rank_counts(std::size_t pairs) {
  NullCounts null{.sums = static_cast<std::int64_t>(pairs * (pairs + 1) / 2)};
  null.variance = static_cast<double>(null.sums) * static_cast<double>(2 * pairs + 1) / 12;
  if (null.sums <= most_sums_for_exact) null.exact = &exact_signed_rank(pairs);
  return null;
}

// How many counts, from 0 up, are too low to come by chance.
std::int64_t unlikely_counts(const NullCounts& null) {
  std::int64_t low = 0;
  for (std::int64_t high = null.sums / 2; low < high;) {
    const std::int64_t middle = std::midpoint(low, high);
    if (null.chance_of_at_most(middle) <= interval_tail) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Shift test(const Sums& sums, const NullCounts& null, double margin) {
  const auto p_beyond = [&](double distance) {
    const std::int64_t not_above = sums.count_up_to(distance + resolution);
    const std::int64_t not_below = null.sums - sums.count_up_to(-distance - resolution);
    return std::min(1.0, 2 * null.chance_of_at_most(std::min(not_above, not_below)));
  };
  Shift shift{.estimate = std::midpoint(sums.at((null.sums - 1) / 2), sums.at(null.sums / 2)),
              .p_value = p_beyond(0),
              .margin_p_value = p_beyond(margin)};
  if (const std::int64_t outside = unlikely_counts(null); outside > 0) {
    shift.interval = Interval{sums.at(outside - 1), sums.at(null.sums - outside)};
  }
  return shift;
}

}  // namespace

double logarithm_of(double value) {
  return std::log(std::max(value, std::numeric_limits<double>::denorm_min()));
}

std::vector<double> logarithms(std::vector<double> values) {
  for (double& value : values) value = logarithm_of(value);
  return values;
}

std::vector<double> log_ratios(const std::vector<double>& base, const std::vector<double>& next) {
  std::vector<double> ratios = logarithms(next);
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] -= logarithm_of(base[i]);
  return ratios;
}

Shift rank_sum_test(std::vector<double> base, std::vector<double> next, double margin) {
  const NullCounts null = rank_sum_counts(base.size(), next.size());
  for (double& value : base) value = -value;
  return test(Sums(std::move(next), std::move(base), false), null, margin);
}

Shift signed_rank_test(std::vector<double> differences, double margin) {
  for (double& value : differences) value /= 2;
  return test(Sums(differences, differences, true), signed_rank_counts(differences.size()), margin);
}

double least_rank_sum_p(std::int64_t base_samples, std::int64_t new_samples) {
  return 2 * rank_sum_counts(static_cast<std::size_t>(base_samples), static_cast<std::size_t>(new_samples))
                 .chance_of_at_most(0);
}

double least_signed_rank_p(std::int64_t pairs) {
  return 2 * signed_rank_counts(static_cast<std::size_t>(pairs)).chance_of_at_most(0);
}

std::vector<double> holm_corrected(const std::vector<double>& p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> corrected(p_values.size());
  double so_far = 0;
  std::size_t left = order.size();
  for (const std::size_t i : order) {
    so_far = std::max(so_far, p_values[i] * static_cast<double>(left--));
    corrected[i] = std::min(1.0, so_far);
  }
  return corrected;
}

}  // namespace wavebench
