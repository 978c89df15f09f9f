#include "launch/mpi_binary.h"

#include <unistd.h>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {

namespace fs = std::filesystem;

bool is_of_this_build(const BenchmarkBinary& binary) {
  std::error_code absent;
  return fs::equivalent(binary.path, executable_directory() / "bench_mpi", absent);
}

void list_with_mpi(BenchmarkBinary& binary, const LauncherFlags& launcher) {
  binary.launcher = launcher.command();
  binary.arguments.push_back("--ranks=" + std::to_string(launcher.ranks()));
  if (launcher.bytes()) binary.arguments.push_back("--bytes=" + *launcher.bytes());
  binary.listing_arguments = {"--names-only"};
}

void launch_with_mpi(BenchmarkBinary& binary, const LauncherFlags& launcher, const std::string& results) {
  const TriedLauncher& tried = launcher.tried(binary.timeout_seconds);
  if (tried.obstacle && is_of_this_build(binary)) throw InputError(*tried.obstacle);
  list_with_mpi(binary, launcher);
  binary.launcher = tried.command;
  binary.shares_process = true;
  const bool is_file = !results.empty() && results != "-" && !results.starts_with("/dev/");
  const fs::path folder = is_file ? fs::absolute(results).parent_path() : fs::current_path();
  if (access(folder.c_str(), W_OK) == 0) binary.scratch_directory = folder;
  if (is_of_this_build(binary)) {
    binary.watched_ranks = launcher.ranks();
    return;
  }
  // Another build may have another MPI library, so its binary is itself tried behind the launcher.
  try {
    binary.list_as_launched();
  } catch (const Error& error) {
    throw InputError(quote(join(binary.launcher, " ")) + " cannot start " + binary.path.filename().string() +
                     " (--filter=-^mpi/ leaves it out): " + error.what());
  }
}

}  // namespace wavebench
