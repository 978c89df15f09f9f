// How to ask each known MPI launcher to bind ranks to cores. Unbound ranks that land on one core wait a time
// slice for each other, which makes a microsecond case take milliseconds.
#include <algorithm>
#include <cstdlib>
#include <span>

#include "launch/launcher_trial.h"
#include "mpi/placement.h"
#include "system/child_process.h"

namespace wavebench {
namespace {

using Words = std::vector<std::string>;

// An answer takes milliseconds.
constexpr double version_seconds = 5;

struct KnownLauncher {
  Words signatures;  ///< Its answer to --version has one of these.
  Words variables;   ///< With any of these set, the user has chosen a binding.
  Words bind;
  Words keep_mask;  ///< In place of `bind` under taskset.
};

std::vector<KnownLauncher> known_launchers() {
  return {
      {.signatures = {"HYDRA"},
       .variables = {"HYDRA_BINDING", "HYDRA_MAPPING", "HYDRA_USER_PROVIDED_BINDING"},
       .bind = {"-bind-to", "core"},
       .keep_mask = {}},
      // It binds of its own accord, even outside the mask. Without the qualifier it ends a job that has more
      // ranks, or spawns more workers, than there are cores.
      {.signatures = {"(Open MPI)", "(OpenRTE)"},
       .variables = {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
                     "OMPI_MCA_hwloc_base_cpu_set", "PRTE_MCA_hwloc_default_binding_policy",
                     "PRTE_MCA_hwloc_default_cpu_list"},
       .bind = {"--bind-to", "core:overload-allowed"},
       .keep_mask = {"--bind-to", "none"}},
      // Its tasks are not our descendants: they get the processors of their step, whatever our mask.
      {.signatures = {"slurm ", "slurm-wlm "},
       .variables = {"SLURM_CPU_BIND", "SLURM_HINT"},
       .bind = {"--cpu-bind=cores"},
       .keep_mask = {"--cpu-bind=cores"}},
  };
}

/// Such as -bind-to, --cpu-bind=none, or the hwloc_base_binding_policy that follows --mca.
bool chooses_binding(const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  const auto has = [&](const char* part) { return name.find(part) != name.npos; };
  constexpr const char* parts[] = {"bind", "-map-by", "-cpu-set", "-cpu-list", "rankfile", "--hint"};
  return !has("/") && std::ranges::any_of(parts, has);
}

bool is_set(const std::string& variable) { return std::getenv(variable.c_str()) != nullptr; }

}  // namespace

Words with_binding(Words command) {
  if (std::ranges::any_of(std::span(command).subspan(1), chooses_binding)) return command;
  const ProcessOutcome answer = run_process({command.front(), "--version"}, version_seconds);
  const std::string version = answer.output + answer.errors;
  const auto is_in_answer = [&](const std::string& text) { return version.find(text) != version.npos; };
  for (const KnownLauncher& launcher : known_launchers()) {
    if (std::ranges::none_of(launcher.signatures, is_in_answer)) continue;
    if (std::ranges::any_of(launcher.variables, is_set)) break;
    // They go first, since the user's last words may be a program to put before each rank.
    const Words& flags = mpi::has_narrowed_affinity() ? launcher.keep_mask : launcher.bind;
    command.insert(command.begin() + 1, flags.begin(), flags.end());
    break;
  }
  return command;
}

}  // namespace wavebench
