#include "compare/welch_test.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>

namespace wavebench {
namespace {

// So many standard errors leave no doubt, and the square of more could overflow.
constexpr double most_errors = 1e100;

// The standard error of a sum of two means, each times a factor, with Satterthwaite's degrees of freedom.
struct WelchError {
  double size = 0;
  double freedom = 1;

  WelchError(const Moments& a, double a_factor, const Moments& b, double b_factor) {
    const auto part = [](const Moments& side, double factor) {
      return std::min(std::numeric_limits<double>::max() / 2,
                      side.deviation * factor / std::sqrt(static_cast<double>(side.count)));
    };
    size = std::hypot(part(a, a_factor), part(b, b_factor));
    if (size == 0) return;
    freedom = 1 / (std::pow(part(a, a_factor) / size, 4) / static_cast<double>(a.count - 1) +
                   std::pow(part(b, b_factor) / size, 4) / static_cast<double>(b.count - 1));
  }
};

// Two-sided, against `high` being just `factor` times `low`. 1 if it is no more than that.
double p_of_excess(const Moments& low, const Moments& high, double factor) {
  const double excess = high.mean / factor - low.mean;
  if (excess <= 1e-12 * low.mean) return 1;
  const WelchError error(low, 1, high, 1 / factor);
  if (excess / most_errors >= error.size) return 0;
  return 2 * cdf(boost::math::students_t(error.freedom), -excess / error.size);
}

}  // namespace

Moments moments_of(const std::vector<double>& values) {
  Moments moments{.count = std::ssize(values)};
  const auto count = static_cast<double>(values.size());
  for (const double value : values) moments.mean += value / count;
  for (const double value : values) moments.deviation = std::hypot(moments.deviation, value - moments.mean);
  moments.deviation /= std::sqrt(std::max(1.0, count - 1));
  return moments;
}

Interval possible_range(const Moments& moments) {
  const auto count = static_cast<double>(moments.count);
  const double reach = moments.deviation * (count - 1) / std::sqrt(count);
  return {moments.mean - reach, moments.mean + reach};
}

Shift welch_test(Moments base, Moments next, double margin) {
  const auto [low, high] = std::ranges::minmax(base, next, {}, &Moments::mean);
  Shift shift{.estimate = logarithm_of(next.mean) - logarithm_of(base.mean),
              .p_value = p_of_excess(low, high, 1),
              .margin_p_value = p_of_excess(low, high, std::exp(margin))};
  if (!std::isnormal(low.mean)) return shift;
  // To first order, the error of a mean's logarithm is the mean's relative error.
  const WelchError error(base, 1 / base.mean, next, 1 / next.mean);
  const double reach = error.size * quantile(boost::math::students_t(error.freedom), 0.975);
  shift.interval = Interval{shift.estimate - reach, shift.estimate + reach};
  return shift;
}

}  // namespace wavebench
