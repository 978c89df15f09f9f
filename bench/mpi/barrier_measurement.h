#pragma once

#include "bench/mpi/rank_measurement.h"

namespace wavebench {

/// Times the barrier of `ranks`, which is `world` itself or a link between two groups of it.
std::unique_ptr<Measurement> measure_barrier(const mpi::Communicator& world, mpi::Communicator ranks);

}  // namespace wavebench
