// The start and the end of an MPI job.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "mpi/communicator.h"

namespace wavebench::mpi {

enum class Start {
  if_launched,  ///< Without a launcher, be one rank and leave MPI alone.
  always        ///< Start MPI even then, as a parent that spawns must.
};

/// Starts MPI, runs `body` on the world and stops MPI. Returns what `body` does. Call it once in a process.
///
/// If all ranks throw together (see OnEveryRank), or there is only one, rank 0 rethrows after MPI has
/// stopped, and the others return 0. After any other exception that rank prints it and ends the whole job
/// with status 2, since the others may be waiting for it.
///
/// Throws InputError if the launcher started several processes and MPI does not join them into one job.
int run_job(const std::function<int(const Communicator& world)>& body, Start start = Start::if_launched);

/// Throws InputError on every rank unless the job has that many ranks, as when a launcher of another MPI
/// library has started that many separate jobs.
void require_ranks(const Communicator& world, int ranks);
/// What require_ranks says of a job of `size` ranks.
std::string wrong_size_message(int wanted, int size);

/// Whether every rank of the world has that error, so that the job can go on.
bool is_in_step(const std::exception& error, const Communicator& world);

/// Prints the message with this rank's number, and ends every rank with status 2.
[[noreturn]] void abort_job(const Communicator& world, const std::string& message);

/// What the environment says of the launcher that started this process.
struct Launch {
  int rank = 0;
  int size = 0;  ///< 0 if the launcher does not say.

  bool has_company() const { return size != 1; }
};

/// Nothing if there is no launcher, or if WAVEBENCH_NO_MPI is set. A shell from `srun --pty` or salloc is no
/// launcher.
std::optional<Launch> find_launch();

/// The absolute path of an executable file, which a bare name is also looked for along PATH.
std::optional<std::string> find_program(const std::string& name);

/// The MPI library's name and version, or "" in a build without MPI. It does not start MPI.
std::string library_version();

}  // namespace wavebench::mpi
