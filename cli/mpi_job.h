// What the ranks run when `wavebench validate` checks MPI, and the command lines that start them.
#pragma once

#include "mpi/communicator.h"
#include "mpi/sweep/sweep.h"

namespace wavebench {

/// The command that the job runs. It is not for users, and --help leaves it out.
inline constexpr std::string_view mpi_job_command = "mpi-checks";
int mpi_job_main(const std::vector<std::string>& arguments);

std::vector<std::string> sweep_job(const std::vector<std::string>& launcher,
                                   const mpi::sweep::SweepPlan& plan);
std::vector<std::string> own_checks_job(const std::vector<std::string>& launcher, int ranks,
                                        std::vector<std::string> filters);

/// The own checks are those of wavebench's MPI classes, and its probes. `filters` is --mpi-case.
bool has_own_checks(const std::vector<std::string>& filters);
/// Only rank 0 sends reports.
void run_own_checks(const mpi::Communicator& world, const std::vector<std::string>& filters,
                    const MessageSink& send);

}  // namespace wavebench
