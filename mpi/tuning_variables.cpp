// Which environment variables tune an MPI library. Result files get passed round, so what may be a secret, an
// address or one job's own is left out, even under a library's prefix.
#include <algorithm>
#include <initializer_list>

#include "core/text.h"
#include "mpi/job_record.h"

namespace wavebench::mpi {
namespace {

using Names = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Names starts) {
  return std::ranges::any_of(starts, [text](std::string_view start) { return text.starts_with(start); });
}

bool is_of_a_library(std::string_view name) {
  return starts_with_any(
      name, {"MPIR_CVAR_", "MPIR_PARAM_", "MPICH_", "HYDRA_", "ROMIO_", "MV2_", "MVP_", "I_MPI_", "OMPI_MCA_",
             "PRTE_MCA_", "UCX_", "UCC_", "FI_", "PSM_", "PSM2_", "PSM3_", "HCOLL_", "SHARP_COLL_", "MXM_"});
}

/// What launchers tell ranks of their job, what chooses a compiler, and the binding, which has its own
/// record.
bool is_bookkeeping(std::string_view name) {
  return starts_with_any(name, {"OMPI_MCA_orte_",
                                "OMPI_MCA_ess",
                                "OMPI_MCA_pmix",
                                "OMPI_MCA_num_procs",
                                "OMPI_MCA_cpu_type",
                                "OMPI_MCA_PREFIXES",
                                "OMPI_MCA_shmem_RUNTIME_QUERY_hint",
                                "OMPI_MCA_mpi_oversubscribe",
                                "PRTE_MCA_ess",
                                "PRTE_MCA_prte_",
                                "MV2_COMM_WORLD_",
                                "MVP_COMM_WORLD_",
                                "I_MPI_INFO_",
                                "I_MPI_PIN_INFO",
                                "I_MPI_PIN_MAPPING",
                                "I_MPI_ROOT",
                                "I_MPI_MPIRUN",
                                "I_MPI_CC",
                                "I_MPI_CXX",
                                "I_MPI_FC",
                                "MPICH_CC",
                                "MPICH_CXX",
                                "MPICH_FC",
                                "HYDRA_BINDING",
                                "HYDRA_USER_PROVIDED_BINDING"});
}

/// Whether a word of a variable's name, in small letters, marks something private.
bool is_private_word(std::string_view word) {
  // An InfiniBand partition key and a remote key's options are settings.
  if (word.ends_with("key") || word.ends_with("keys")) return !starts_with_any(word, {"pkey", "rkey"});
  const Names parts{"secret", "token", "passw", "passphrase", "credential", "cookie",
                    "licen",  "uuid",  "jobid", "session",    "hostname",   "hostfile"};
  const Names words{"auth",   "cred",  "pass", "pwd",  "job",    "id",   "pid",    "fd",       "vni",
                    "vnis",   "uri",   "url",  "addr", "ip",     "host", "hosts",  "nodelist", "address",
                    "server", "proxy", "dir",  "wdir", "tmpdir", "env",  "envars", "args"};
  return std::ranges::any_of(parts, [word](std::string_view part) { return word.find(part) != word.npos; }) ||
         std::ranges::find(words, word) != words.end();
}

/// The longest runs of characters from `alphabet`.
std::vector<std::string_view> runs_of(std::string_view alphabet, std::string_view text) {
  std::vector<std::string_view> runs;
  for (std::size_t start = 0; (start = text.find_first_of(alphabet, start)) != text.npos;
       start += runs.back().size())
    runs.push_back(text.substr(start, text.find_first_not_of(alphabet, start) - start));
  return runs;
}

/// A URI, a host's IPv4 address, or a key in hexadecimal. A subnet and a mask that starts with 0x are
/// settings.
bool is_private_value(std::string_view value) {
  constexpr std::size_t key_digits = 16;
  const auto is_address = [](std::string_view run) {
    return std::ranges::count(run, '.') == 3 && run.find("..") == run.npos && run.find('/') == run.npos;
  };
  const auto is_key = [](std::string_view run) {
    return run.size() >= key_digits && !run.starts_with("0x") &&
           run.find_first_not_of("0123456789") != run.npos;
  };
  return value.find("://") != value.npos || std::ranges::any_of(runs_of("0123456789./", value), is_address) ||
         std::ranges::any_of(runs_of("0123456789abcdefABCDEFx", value), is_key);
}

}  // namespace

Variables tuning_variables(std::string_view environment) {
  constexpr std::size_t most_value_bytes = 1024;
  Variables variables;
  for (const std::string_view entry : split(environment, '\0')) {
    const std::size_t equals = entry.find('=');
    const std::string_view name = entry.substr(0, equals);
    if (equals == entry.npos || !is_of_a_library(name) || is_bookkeeping(name)) continue;
    const std::string_view value = entry.substr(equals + 1);
    const std::string words = lower_case(name);
    if (std::ranges::any_of(split(words, '_'), is_private_word) || is_private_value(value)) continue;
    variables.emplace(name, std::string(value.substr(0, most_value_bytes)) +
                                (value.size() > most_value_bytes ? "..." : ""));
  }
  return variables;
}

}  // namespace wavebench::mpi
