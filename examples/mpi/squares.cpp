// Sums the squares of 1 to 1000 on any number of ranks. Each node keeps one copy of the numbers, and a rank
// takes the next piece of them whenever it is free.
#include <wavebench/mpi/counter.h>
#include <wavebench/mpi/job.h>
#include <wavebench/mpi/shared_array.h>

#include <cstdint>
#include <iostream>
#include <numeric>
#include <span>

int main() {
  using namespace wavebench::mpi;
  return run_job([](const Communicator& world) {
    constexpr std::int64_t count = 1000;
    constexpr std::int64_t piece = 100;
    SharedArray<std::int64_t> numbers(world, count);
    numbers.publish([](std::span<std::int64_t> values) { std::iota(values.begin(), values.end(), 1); });

    Counter taken(world);
    std::int64_t sum = 0;
    for (std::int64_t start = 0; (start = taken.next(piece)) < count;) {
      for (const std::int64_t number : numbers.values().subspan(start, piece)) sum += number * number;
    }
    sum = world.allreduce(sum, Reduce::sum);
    if (world.is_root()) std::cout << "ranks: " << world.size() << ", sum: " << sum << '\n';
    return 0;
  });
}
