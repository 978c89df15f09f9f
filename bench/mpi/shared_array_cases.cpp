#include <fstream>

#include "bench/mpi/mpi_cases.h"
#include "mpi/checks/pattern.h"
#include "mpi/shared_array.h"

namespace wavebench {
namespace {

using mpi::Communicator;
using mpi::Pattern;
using mpi::Sharing;
using Array = mpi::SharedArray<std::int64_t>;

// Beyond the caches, and beyond the size that malloc serves from memory which the process already has.
constexpr std::int64_t large_bytes = std::int64_t{64} << 20;

void fill(Array& array, std::int64_t round) {
  array.publish([round](std::span<std::int64_t> values) { Pattern(0, round).fill(values); });
}

std::int64_t sum_of(const Array& array) {
  std::uint64_t sum = 0;  // It may wrap round.
  for (const std::int64_t value : array.values()) sum += static_cast<std::uint64_t>(value);
  return static_cast<std::int64_t>(sum);
}

/// The ranks' resident memory, with a page that several map counted once. 0 if the system does not say.
double resident_bytes(const Communicator& world) {
  world.barrier();
  double kib = 0;
  std::ifstream totals("/proc/self/smaps_rollup");
  for (std::string word; totals >> word;) {
    if (word == "Pss:") totals >> kib;
  }
  return world.allreduce(kib * 1024, mpi::Reduce::sum);
}

/// Allocating, filling and publishing an array, and releasing the one before.
class AllocateMeasurement final : public RankMeasurement {
 public:
  AllocateMeasurement(const Communicator& ranks, Sharing sharing, std::int64_t bytes)
      : RankMeasurement(ranks), sharing_(sharing), count_(bytes / 8) {}

 private:
  std::optional<double> run_rank(std::int64_t iterations) override {
    double seconds = 0;
    for (std::int64_t iteration = 0; iteration < iterations; ++iteration) {
      world().barrier();
      seconds += time_calls(1, [&] { fill(array_.emplace(world(), count_, sharing_), ++round_); });
      check_call(
          [&] { require_values(array_->values(), static_cast<std::size_t>(count_), Pattern(0, round_)); });
    }
    return seconds;
  }

  Findings check_ranks() override { return {.bytes = 8.0 * static_cast<double>(count_)}; }

  Sharing sharing_;
  std::int64_t count_;
  std::int64_t round_ = Pattern::first_round(seed());
  std::optional<Array> array_;
};

/// Every rank sums the whole array.
class ReadMeasurement final : public RankMeasurement {
 public:
  ReadMeasurement(const Communicator& ranks, Sharing sharing) : RankMeasurement(ranks) {
    const double private_bytes = load(Sharing::none);
    const double own_bytes = sharing == Sharing::none ? private_bytes : load(sharing);
    if (own_bytes > 0) memory_ = {{"resident_bytes", own_bytes}, {"saved_bytes", private_bytes - own_bytes}};
  }

 private:
  static constexpr std::int64_t count = large_bytes / 8;

  /// Returns the memory that the array takes once every rank has read it.
  double load(Sharing sharing) {
    array_.reset();
    const double before = resident_bytes(world());
    fill(array_.emplace(world(), count, sharing), round_);
    sum_ = sum_of(*array_);
    return resident_bytes(world()) - before;
  }

  std::optional<double> run_rank(std::int64_t iterations) override {
    double seconds = 0;
    for (std::int64_t iteration = 0; iteration < iterations; ++iteration) {
      fill(*array_, ++round_);
      world().barrier();
      seconds += time_calls(1, [&] { sum_ = sum_of(*array_); });
      check_call([&] {
        require_values(array_->values(), count, Pattern(0, round_));
        if (sum_ != sum_of(*array_)) throw WrongResult("the timed read saw other data than was published");
      });
    }
    return seconds;
  }

  Findings check_ranks() override {
    return {.bytes = static_cast<double>(large_bytes) * world().size(), .counters = memory_};
  }

  std::optional<Array> array_;
  std::int64_t round_ = Pattern::first_round(seed());
  volatile std::int64_t sum_ = 0;
  Counters memory_;
};

}  // namespace

void add_shared_array_cases(RankCases& cases) {
  for (const Sharing sharing : {Sharing::node, Sharing::none}) {
    const bool shares = sharing == Sharing::node;
    const std::string variant = shares ? "node" : "private";
    for (const std::int64_t bytes : {std::int64_t{4} << 10, std::int64_t{4} << 20, large_bytes}) {
      cases.add("shared/allocate/" + variant, {.bytes = bytes, .quick = shares && bytes == 4 << 20},
                [=](const Communicator& world) {
                  return std::make_unique<AllocateMeasurement>(world, sharing, bytes);
                });
    }
    cases.add("shared/read/" + variant, {.bytes = large_bytes, .quick = shares},
              [=](const Communicator& world) { return std::make_unique<ReadMeasurement>(world, sharing); });
  }
}

}  // namespace wavebench
