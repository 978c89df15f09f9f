// Welch's t-test, for samples of which only the mean, the deviation and the count are known.
#pragma once

#include <cstdint>
#include <vector>

#include "compare/rank_tests.h"

namespace wavebench {

struct Moments {
  double mean = 0;
  double deviation = 0;  ///< Of one sample.
  std::int64_t count = 0;
};

/// `values` must not be empty.
Moments moments_of(const std::vector<double>& values);

/// No sample can lie outside this, by Samuelson's inequality.
Interval possible_range(const Moments& moments);

/// How far the logarithm of the mean of `next` lies above that of `base`. Each needs two samples, and a mean
/// that is not negative. There is no interval if a mean is 0.
Shift welch_test(Moments base, Moments next, double margin);

}  // namespace wavebench
