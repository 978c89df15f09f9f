#include "cpu/mask_support.h"

#include <cmath>
#include <span>

namespace wavebench::cpu {
namespace {

struct Norms {
  double l1 = 0;
  double l2 = 0;
};

/// Lower bounds on a mask's norms, also where the squares would overflow or vanish.
Norms norms_at_least(std::span<const double> values, int components) {
  double magnitudes = 0;
  double squares = 0;
  const double* data = values.data();
#pragma omp simd simdlen(8) reduction(+ : magnitudes, squares)
  for (std::size_t i = 0; i < values.size(); ++i) {
    magnitudes += std::abs(data[i]);
    squares += data[i] * data[i];
  }
  const auto size = [](double value) { return std::abs(value); };
  return {magnitudes / std::sqrt(components),
          std::isnormal(squares) ? std::sqrt(squares) : size(std::ranges::max(values, {}, size))};
}

}  // namespace

MaskSupport find_support(const Plan& plan, std::int64_t mask) {
  const std::int64_t centre = plan.bank.centre(mask);
  const int components = plan.bank.components();
  const double* values = plan.bank.mask(mask).data();
  std::int64_t first = std::max<std::int64_t>(0, centre - (plan.samples - 1));
  std::int64_t last = std::min(plan.bank.length(mask) - 1, centre + (plan.samples - 1));

  // |re| + |im| is never below a complex tap's magnitude.
  const auto size = [&](std::int64_t k) {
    return components == 1 ? std::abs(values[k]) : std::abs(values[2 * k]) + std::abs(values[2 * k + 1]);
  };
  const Norms norms =
      norms_at_least({values + first * components, values + (last + 1) * components}, components);
  const double limit = (8 + std::sqrt(plan.bank.length(mask))) * epsilon(plan.precision) * norms.l1;
  double allowance = epsilon(plan.precision) * norms.l2;
  while (first < last) {
    const bool front =
        size(first) < size(last) || (size(first) == size(last) && centre - first > last - centre);
    allowance -= size(front ? first : last);
    if (allowance < 0) break;
    if (front) {
      ++first;
    } else {
      --last;
    }
  }
  return {.mask = mask,
          .first = first,
          .count = last - first + 1,
          .lead = centre - first,
          .slack = std::isnormal(limit) ? limit / 2 : 0};
}

}  // namespace wavebench::cpu
