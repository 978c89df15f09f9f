// How ranks share the processors and GPUs of their nodes.
#pragma once

#include "core/engine.h"
#include "mpi/communicator.h"

namespace wavebench::mpi {

/// Collective. `options`, with the GPU that follows from the node-local rank and, unless a thread count is
/// given, max(1, the node's processors / its ranks) threads, within what OpenMP offers this rank.
EngineOptions place_engine(const Communicator& ranks, EngineOptions options);

/// Collective.
int count_nodes(const Communicator& ranks);

/// Collective. Whether the ranks on some host outnumber the processors that they may use between them. Hosts
/// are told apart by name, so nodes that are simulated on one machine count as one.
bool has_crowded_machine(const Communicator& ranks);

/// Collective. The processors that the ranks on this rank's host may use between them.
std::vector<int> processors_of_host(const Communicator& ranks);

/// Whether this process has been kept to fewer processors than its cpuset allows, as by taskset.
bool has_narrowed_affinity();

}  // namespace wavebench::mpi
