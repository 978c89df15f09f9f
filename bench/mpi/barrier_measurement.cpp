// A barrier moves no data, so its calls are checked by the clock, which the ranks of a node share: none may
// leave a call before those that it waits for have entered. A late rank after the round covers other nodes.
#include <algorithm>

#include "bench/mpi/call_times.h"
#include "bench/mpi/mpi_cases.h"
#include "mpi/checks/collective_trial.h"

namespace wavebench {
namespace {

using mpi::Communicator;

std::int64_t now_in_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class BarrierMeasurement final : public RankMeasurement {
 public:
  BarrierMeasurement(const Communicator& job, Communicator ranks)
      : RankMeasurement(job),
        ranks_(std::move(ranks)),
        own_group_(ranks_.is_link() && ranks_.is_root() ? 1 : 0),
        awaited_group_(ranks_.is_link() ? 1 - own_group_ : own_group_) {}

 private:
  // The times of so many calls are kept, and then compared.
  static constexpr std::int64_t batch = 1024;

  std::optional<double> run_rank(std::int64_t iterations) override {
    std::int64_t nanoseconds = 0;
    for (std::int64_t done = 0; done < iterations; done += batch)
      nanoseconds += run_batch(static_cast<std::size_t>(std::min(batch, iterations - done)));
    return 1e-9 * static_cast<double>(nanoseconds);
  }

  std::int64_t run_batch(std::size_t calls) {
    std::vector<std::int64_t> entered(2 * calls);  // For each call, by each group.
    std::vector<std::int64_t> left(calls);
    std::vector<std::int64_t> started(calls);
    std::int64_t nanoseconds = 0;
    for (std::size_t call = 0; call < calls; ++call) {
      world().barrier();
      const std::int64_t start = now_in_nanoseconds();
      ranks_.barrier();
      left[call] = now_in_nanoseconds();
      entered[2 * call + own_group_] = started[call] = start;
      nanoseconds += left[call] - start;
    }
    world().node().allreduce(entered, entered, mpi::Reduce::max);
    for (std::size_t call = 0; call < calls; ++call) {
      calls_.add(1e-9 * static_cast<double>(left[call] - started[call]));
      check_call([&] {
        if (const std::int64_t early = entered[2 * call + awaited_group_] - left[call]; early > 0)
          throw Error("a rank left a barrier " + std::to_string(early) + " ns before another had entered it");
      });
    }
    return nanoseconds;
  }

  void begin_round() override { calls_.clear(); }

  Findings check_ranks() override {
    world().agree([&] { mpi::CollectiveTrial(ranks_, mpi::Operation::barrier, 0).check(); });
    return {.counters = calls_.counters()};
  }

  Communicator ranks_;
  std::size_t own_group_;
  std::size_t awaited_group_;
  CallTimes calls_{world()};
};

}  // namespace

std::unique_ptr<Measurement> measure_barrier(const Communicator& world, Communicator ranks) {
  return std::make_unique<BarrierMeasurement>(world, std::move(ranks));
}

}  // namespace wavebench
