// The families of bench_mpi's cases. docs/mpi.md says what each times and checks.
#pragma once

#include "bench/mpi/rank_measurement.h"

namespace wavebench {

void add_collective_cases(RankCases& cases);
void add_overhead_cases(RankCases& cases);
void add_spawn_case(RankCases& cases, const std::vector<std::string>& worker_command);
void add_shared_array_cases(RankCases& cases);
void add_counter_cases(RankCases& cases);
void add_lock_cases(RankCases& cases);
void add_transform_cases(RankCases& cases);

/// Times the barrier of `ranks`, which is `world` itself or a link between two groups of it.
std::unique_ptr<Measurement> measure_barrier(const mpi::Communicator& world, mpi::Communicator ranks);

/// 8 B to 4 MiB.
inline constexpr std::int64_t message_sizes[] = {8, 64, 512, 4 << 10, 32 << 10, 256 << 10, 1 << 20, 4 << 20};

}  // namespace wavebench
