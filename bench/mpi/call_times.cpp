#include "bench/mpi/call_times.h"

#include <algorithm>
#include <cmath>

namespace wavebench {

void CallTimes::add(double seconds) {
  // So many that the exchange disturbs too few calls to reach the 99th percentile.
  constexpr std::size_t most_pending = 4096;
  pending_.push_back(seconds);
  if (pending_.size() == most_pending) fold();
}

void CallTimes::clear() { *this = CallTimes(ranks_); }

void CallTimes::fold() {
  constexpr int kept_bits = 9;
  if (pending_.empty()) return;
  ranks_.allreduce(pending_, pending_, mpi::Reduce::max);
  for (const double seconds : pending_) {
    int exponent = 0;
    const double digits = std::floor(std::ldexp(std::frexp(seconds, &exponent), kept_bits));
    ++counts_[std::ldexp(digits, exponent - kept_bits)];
    longest_ = std::max(longest_, seconds);
  }
  calls_ += std::ssize(pending_);
  pending_.clear();
}

double CallTimes::quantile(double share) {
  fold();
  std::int64_t seen = 0;
  for (const auto& [seconds, count] : counts_) {
    seen += count;
    if (share < 1 && static_cast<double>(seen) >= share * static_cast<double>(calls_)) return seconds;
  }
  return longest_;
}

Counters CallTimes::counters() {
  return {{"call_median_seconds", quantile(0.5)},
          {"call_p99_seconds", quantile(0.99)},
          {"call_max_seconds", quantile(1)}};
}

}  // namespace wavebench
