// Test data that differs between ranks, rounds and places, so that stale, swapped or shifted data shows.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/counter_random.h"
#include "core/error.h"

namespace wavebench::mpi {

class Pattern {
 public:
  /// No pattern has this value.
  static constexpr std::int64_t poison = INT64_MIN;

  /// Two seeds share no round.
  static std::int64_t first_round(std::uint32_t seed) { return std::int64_t{seed} << 30; }

  Pattern(int rank, std::int64_t round)
      : key_(CounterRandom(static_cast<std::uint64_t>(round), RandomStream::signal, rank).bits(0) | 1) {}

  /// Of either sign, and small enough that millions of ranks can add theirs.
  std::int64_t operator()(std::size_t place) const {
    return static_cast<std::int64_t>((place + 1) * key_) >> 24;
  }

  void fill(std::span<std::int64_t> values) const {
    for (std::size_t place = 0; place < values.size(); ++place) values[place] = (*this)(place);
  }

 private:
  std::uint64_t key_;
};

/// Throws Error unless there are `count` values, and each is expected(its place).
void require_values(std::span<const std::int64_t> values, std::size_t count, const auto& expected) {
  if (values.size() != count) {
    throw Error("wrong data: " + std::to_string(values.size()) + " values came instead of " +
                std::to_string(count));
  }
  for (std::size_t place = 0; place < count; ++place) {
    if (values[place] == expected(place)) continue;
    throw Error("wrong data: value " + std::to_string(place) + " is " + std::to_string(values[place]) +
                " instead of " + std::to_string(expected(place)));
  }
}

}  // namespace wavebench::mpi
