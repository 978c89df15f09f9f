// Stands in for native/ in a build without MPI.
#include <cstdlib>

#include "mpi/checks/probes.h"
#include "mpi/job.h"

namespace wavebench::mpi {

std::string library_version() { return {}; }

std::optional<std::string> probe_small_windows(const Communicator&) { return std::nullopt; }

std::optional<std::string> probe_unsigned_order(const Communicator&) { return std::nullopt; }

namespace detail {

std::shared_ptr<Transport> start_library() { return solo_transport(); }

void stop_library() {}

void visit_library(void (*visit)(int ranks)) { visit(1); }

bool has_spawn_links() { return false; }

std::optional<int> universe_size() { return std::nullopt; }

void abort_library(int status) { std::_Exit(status); }

}  // namespace detail
}  // namespace wavebench::mpi
