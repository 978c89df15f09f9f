#include "bench/mpi/call_times.h"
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
      const double call_seconds = time_calls(1, [&] { trial_.run(); });
      seconds += call_seconds;
      check_call([&] { trial_.check_data(); });
      calls_.add(takes_part ? call_seconds : 0);
    }
    return takes_part ? std::optional(seconds) : std::nullopt;
  }

  void begin_round() override { calls_.clear(); }
  Findings check_ranks() override {
    return {.bytes = is_ping_pong_ ? 2 * bytes_ : bytes_, .counters = calls_.counters()};
  }

  mpi::CollectiveTrial trial_;
  bool is_ping_pong_;
  double bytes_;
  CallTimes calls_{world()};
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

RankCases::Sizes quick_sizes(Operation operation, bool is_inter) {
  using enum Operation;
  if (is_inter)
    return operation == broadcast || operation == gatherv ? RankCases::Sizes{8} : RankCases::Sizes{};
  return operation == broadcast || operation == sum || operation == ping_pong ? three_sizes
                                                                              : RankCases::Sizes{};
}

void add_operation(RankCases& cases, const mpi::NamedOperation& item, bool is_inter) {
  const std::string name = std::string(item.name) + (is_inter ? "/inter" : "");
  const int least_ranks = is_inter || item.operation == Operation::ping_pong ? 2 : 1;
  const auto ranks_of = [is_inter](const Communicator& world) { return is_inter ? link_of(world) : world; };
  if (item.operation == Operation::barrier) {
    return cases.add(name, {.quick = !is_inter, .least_ranks = least_ranks},
                     [=](const Communicator& world) { return measure_barrier(world, ranks_of(world)); });
  }
  for (const RankCases::Shape& shape : cases.at_each_size(
           {.least_ranks = least_ranks, .unit = 8}, message_sizes, quick_sizes(item.operation, is_inter))) {
    cases.add(name, shape, [=](const Communicator& world) {
      require_room_for_trial(world, item.operation, shape.bytes);
      return std::make_unique<CollectiveMeasurement>(world, ranks_of(world), item.operation, shape.bytes);
    });
  }
}

}  // namespace

void require_room_for_trial(const Communicator& world, Operation operation, std::int64_t bytes) {
  using enum Operation;
  const bool has_parts = operation == gather || operation == gather_equal || operation == gatherv ||
                         operation == scatter || operation == scatterv;
  const int parts = operation == allgather || (has_parts && world.is_root()) ? world.size() : 1;
  // A vector that grows, or the library's own copy, can double it.
  require_node_memory(world, 2.0 * (1 + parts) * static_cast<double>(bytes));
}

void add_collective_cases(RankCases& cases) {
  for (const bool is_inter : {false, true}) {
    for (const mpi::NamedOperation& item : mpi::all_operations) add_operation(cases, item, is_inter);
  }
}

void add_spawn_case(RankCases& cases, const std::vector<std::string>& worker_command) {
  cases.add("spawn", {.quick = true}, [worker_command](const Communicator& world) {
    return std::make_unique<SpawnMeasurement>(world, worker_command);
  });
}

}  // namespace wavebench
