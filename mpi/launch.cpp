// Tells from the environment whether a launcher started this process as one of a job's ranks.
#include <unistd.h>

#include <cstdlib>
#include <string_view>

#include "core/text.h"
#include "mpi/job.h"

namespace wavebench::mpi {
namespace {

struct LauncherVariables {
  const char* rank;
  const char* size = nullptr;
  bool slurm_sets = false;  ///< Slurm gives these to every task, even one that is a user's shell.
};

// Slurm's come late, since mpiexec inside an allocation passes on those of the step that started its proxies.
// SLURM_NTASKS is not here: a batch script has it too.
constexpr LauncherVariables launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE", true},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"PMI_ID"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", true},
    {"PMIX_RANK", nullptr, true},
    {"PALS_RANKID"},
    {"ALPS_APP_PE"},
};

// SLURM_STEP_ID in the shell that salloc opens on a node.
constexpr std::string_view interactive_step = "4294967290";

std::string_view text_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? text : "";
}

std::optional<int> count_in(const char* variable) {
  constexpr double most = 1e9;
  const std::optional<double> value = parse_number(text_in(variable));
  return value && *value >= 0 && *value <= most ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

/// Whether this process was started from a shell that Slurm opened for a user, with no later step between.
bool is_in_slurm_shell() {
  if (text_in("SLURM_STEP_ID") == interactive_step) return true;
  if (text_in("SLURM_PTY_PORT").empty() || count_in("SLURM_PROCID").value_or(0) != 0) return false;
  // A later step inherits SLURM_PTY_PORT, so its task 0 has the same variables. But Slurm gives a session of
  // its own only to the task with the terminal. If that is this very process, it is a rank and no shell.
  const std::optional<int> task = count_in("SLURM_TASK_PID");
  if (!task) return true;
  const pid_t session = getsid(*task);
  return *task != getpid() && (session == *task || session < 0);
}

/// Whether variables that Slurm sets have been set again, by a launcher that was started from its shell.
bool is_relaunched(const Launch& launch) {
  const std::string_view pmix_job = text_in("PMIX_NAMESPACE");
  const bool by_hydra = !text_in("MPI_LOCALRANKID").empty();
  return by_hydra || (!pmix_job.empty() && !pmix_job.starts_with("slurm")) || launch.rank != 0 ||
         (launch.size != 0 && launch.size != count_in("SLURM_STEP_NUM_TASKS").value_or(launch.size));
}

}  // namespace

std::optional<Launch> find_launch() {
  if (!text_in("WAVEBENCH_NO_MPI").empty()) return std::nullopt;
  for (const LauncherVariables& launcher : launchers) {
    const std::optional<int> rank = count_in(launcher.rank);
    const std::optional<int> size = launcher.size != nullptr ? count_in(launcher.size) : 0;
    if (!rank || !size) continue;
    const Launch launch{*rank, *size};
    if (!launcher.slurm_sets || !is_in_slurm_shell() || is_relaunched(launch)) return launch;
  }
  return std::nullopt;
}

}  // namespace wavebench::mpi
