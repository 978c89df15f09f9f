// How to ask each known MPI launcher to bind ranks to cores. Unbound ranks that land on one core wait a time
// slice for each other, which makes a microsecond case take milliseconds.
#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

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

/// From version 4.2, Hydra's proxies start spawned workers too. Given -bind-to, those of 5.0.2 then end the
/// job with "duplicate setting: binding". They take the same choice from a variable.
bool is_hydra_that_reuses_proxies(const std::string& version) {
  std::istringstream words(version);
  for (std::string word; words >> word && word != "Version:";) continue;
  std::pair<int, int> number;
  char dot = 0;
  words >> number.first >> dot >> number.second;
  return version.find("HYDRA") != version.npos && number >= std::pair(4, 2);
}

}  // namespace

Words with_binding(Words command) {
  // In `env NAME=value mpiexec`, the launcher is the first word that sets nothing.
  const auto is_setting = [](const std::string& word) { return word.find('=') != word.npos; };
  const auto program = command.front() == "env"
                           ? std::find_if_not(command.begin() + 1, command.end(), is_setting)
                           : command.begin();
  if (program == command.end() || program->starts_with('-') ||
      std::any_of(program + 1, command.end(), chooses_binding))
    return command;
  const auto is_set = [&](const std::string& variable) {
    const auto sets_it = [&](const std::string& word) { return word.starts_with(variable + "="); };
    return std::getenv(variable.c_str()) != nullptr || std::any_of(command.begin(), program, sets_it);
  };
  Words question(command.begin(), program + 1);
  question.emplace_back("--version");
  const ProcessOutcome answer = run_process(question, version_seconds);
  const std::string version = answer.output + answer.errors;
  const auto is_in_answer = [&](const std::string& text) { return version.find(text) != version.npos; };
  for (const KnownLauncher& launcher : known_launchers()) {
    if (std::ranges::none_of(launcher.signatures, is_in_answer)) continue;
    if (std::ranges::any_of(launcher.variables, is_set)) break;
    // They go first, since the user's last words may be a program to put before each rank.
    const Words& flags = mpi::has_narrowed_affinity() ? launcher.keep_mask : launcher.bind;
    if (flags.empty() || !is_hydra_that_reuses_proxies(version)) {
      command.insert(program + 1, flags.begin(), flags.end());
    } else {
      command.insert(program, "HYDRA_BINDING=core");
      if (command.front() != "env") command.insert(command.begin(), "env");
    }
    break;
  }
  return command;
}

}  // namespace wavebench
