// The known bugs of Open MPI.
#include "mpi/sweep/known_bugs.h"

namespace wavebench::mpi::sweep {

std::vector<KnownBug> open_mpi_bugs() { return {}; }

}  // namespace wavebench::mpi::sweep
