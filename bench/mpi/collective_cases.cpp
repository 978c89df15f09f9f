#include "bench/mpi/mpi_cases.h"
#include "mpi/checks/collective_trial.h"
#include "mpi/checks/probes.h"
#include "mpi/worker_group.h"

namespace wavebench {
namespace {

using mpi::Communicator;
using mpi::Operation;

Communicator link_of(const Communicator& world) {
  return std::visit([](const mpi::GroupMember& member) { return member.link(); },
                    mpi::split_into_group(world));
}

class CollectiveMeasurement final : public RankMeasurement {
 public:
  CollectiveMeasurement(const Communicator& job, const Communicator& ranks, Operation operation,
                        std::int64_t bytes)
      : RankMeasurement(job),
        trial_(ranks, operation, static_cast<std::size_t>(bytes) / 8, seed()),
        is_ping_pong_(operation == Operation::ping_pong),
        bytes_(static_cast<double>(bytes)) {}

 private:
  // Without a barrier before each call, a root would run ahead and the time would be that of a pipeline. A
  // ping-pong keeps itself in step, and its far end only echoes, so it is back waiting when the root is
  // ready.
  std::optional<double> run_rank(std::int64_t iterations) override {
    const bool takes_part = !is_ping_pong_ || world().is_root();
    double seconds = 0;
    for (std::int64_t iteration = 0; iteration < iterations; ++iteration) {
      if (takes_part) trial_.arm();
      if (!is_ping_pong_) world().barrier();
      seconds += time_calls(1, [&] { trial_.run(); });
      check_call([&] { trial_.check_data(); });
    }
    return takes_part ? std::optional(seconds) : std::nullopt;
  }

  Findings check_ranks() override { return {.bytes = is_ping_pong_ ? 2 * bytes_ : bytes_}; }

  mpi::CollectiveTrial trial_;
  bool is_ping_pong_;
  double bytes_;
};

class SpawnMeasurement final : public RankMeasurement {
 public:
  SpawnMeasurement(const Communicator& ranks, std::vector<std::string> command)
      : RankMeasurement(ranks), command_(std::move(command)) {}

 private:
  // Every iteration checks the workers' answers.
  std::optional<double> run_rank(std::int64_t iterations) override {
    std::optional<double> seconds;
    world().on_root([&] {
      seconds = time_calls(iterations, [&] { echo_through_spawned(world(), command_, workers(), ++round_); });
    });
    return seconds;
  }
  Findings check_ranks() override { return {.counters = {{"workers", workers()}}}; }

  int workers() const { return std::max(1, world().size() - 1); }

  std::vector<std::string> command_;
  std::int64_t round_ = seed();
};

bool is_quick(Operation operation, bool is_inter, std::int64_t bytes) {
  if (is_inter) return bytes == 8 && (operation == Operation::broadcast || operation == Operation::gatherv);
  if (operation == Operation::barrier) return true;
  const bool is_common =
      operation == Operation::broadcast || operation == Operation::sum || operation == Operation::ping_pong;
  return is_common && (bytes == 8 || bytes == 32 << 10 || bytes == 1 << 20);
}

void add_operation(RankCases& cases, const mpi::NamedOperation& item, bool is_inter, std::int64_t bytes) {
  const int least_ranks = is_inter || item.operation == Operation::ping_pong ? 2 : 1;
  cases.add(std::string(item.name) + (is_inter ? "/inter" : ""),
            {.bytes = bytes, .quick = is_quick(item.operation, is_inter, bytes), .least_ranks = least_ranks},
            [=](const Communicator& world) -> std::unique_ptr<Measurement> {
              const Communicator ranks = is_inter ? link_of(world) : world;
              if (item.operation == Operation::barrier) return measure_barrier(world, ranks);
              return std::make_unique<CollectiveMeasurement>(world, ranks, item.operation, bytes);
            });
}

}  // namespace

void add_collective_cases(RankCases& cases) {
  for (const bool is_inter : {false, true}) {
    for (const mpi::NamedOperation& item : mpi::all_operations) {
      if (item.operation == Operation::barrier) {
        add_operation(cases, item, is_inter, 0);
        continue;
      }
      for (const std::int64_t bytes : message_sizes) add_operation(cases, item, is_inter, bytes);
    }
  }
}

void add_spawn_case(RankCases& cases, const std::vector<std::string>& worker_command) {
  cases.add("spawn", {.quick = true}, [worker_command](const Communicator& world) {
    return std::make_unique<SpawnMeasurement>(world, worker_command);
  });
}

}  // namespace wavebench
