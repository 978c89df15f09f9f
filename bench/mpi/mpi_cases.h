// The families of bench_mpi's cases. docs/mpi-benchmarks.md says what each times and checks.
#pragma once

#include "bench/mpi/rank_measurement.h"
#include "core/engine.h"
#include "mpi/checks/collective_trial.h"

namespace wavebench {

/// `device` is where the cases with GPU buffers keep them.
void add_transfer_cases(RankCases& cases, Device device);
void add_collective_cases(RankCases& cases);
void add_overhead_cases(RankCases& cases);
void add_spawn_case(RankCases& cases, const std::vector<std::string>& worker_command);
void add_shared_array_cases(RankCases& cases);
void add_shared_latency_cases(RankCases& cases);
void add_counter_cases(RankCases& cases);
void add_lock_cases(RankCases& cases);
void add_transform_cases(RankCases& cases);
void add_link_cases(RankCases& cases);

/// Times the barrier of `ranks`, which is `world` itself or a link between two groups of it.
std::unique_ptr<Measurement> measure_barrier(const mpi::Communicator& world, mpi::Communicator ranks);

/// Collective. Throws Unavailable unless every node has the memory for a CollectiveTrial of that size.
void require_room_for_trial(const mpi::Communicator& world, mpi::Operation operation, std::int64_t bytes);

/// The sizes of messages without --bytes: 8 B to 4 MiB.
inline const RankCases::Sizes message_sizes{8, 64, 512, 4 << 10, 32 << 10, 256 << 10, 1 << 20, 4 << 20};
/// A small one, a middling one and a large one.
inline const RankCases::Sizes three_sizes{8, 32 << 10, 1 << 20};

}  // namespace wavebench
