#include "mpi/job.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "core/text.h"
#include "system/last_output.h"
#include "system/machine_trouble.h"
#include "system/unfinished_file.h"

namespace wavebench::mpi {
namespace {

namespace fs = std::filesystem;

constexpr int error_status = 2;

std::string launcher_advice() {
  if (library_version().empty()) return "this build has no MPI, so start it without a launcher";
  return "use a launcher that works with " + library_version();
}

void require_one_job(const Launch& launch, const Communicator& world) {
  if (world.size() > 1 || (launch.size <= 1 && launch.rank == 0)) return;
  const std::string count = launch.size > 1 ? std::to_string(launch.size) : "several";
  throw InputError("the launcher started " + count + " separate one-rank jobs: " + launcher_advice() +
                   ", or set WAVEBENCH_NO_MPI=1 if they are meant to be separate");
}

bool is_program(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent) && access(path.c_str(), X_OK) == 0;
}

/// Returns the exception for this rank to report, if the ranks can stop in step.
std::exception_ptr run_body(const std::function<int(const Communicator&)>& body, const Communicator& world,
                            int& status) {
  try {
    status = body(world);
    return nullptr;
  } catch (const std::exception& error) {
    if (!is_in_step(error, world)) abort_job(world, message_of(error));
    return world.is_root() ? std::current_exception() : nullptr;
  } catch (...) {
    if (world.size() > 1 || detail::has_spawn_links()) abort_job(world, "an unknown exception was thrown");
    return std::current_exception();
  }
}

}  // namespace

int run_job(const std::function<int(const Communicator& world)>& body, Start start) {
  const std::optional<Launch> launch = find_launch();
  if (!launch && start == Start::if_launched) return body(Communicator());
  note_launcher();

  // After an error that rank 0 reports, the others keep this. At the first rank that ends in failure, a
  // launcher may kill rank 0 before it has given the message.
  int status = 0;
  std::exception_ptr error;
  {
    const Communicator world(detail::start_library());
    const auto checked_body = [&](const Communicator&) {
      if (launch) require_one_job(*launch, world);
      return body(world);
    };
    error = run_body(checked_body, world, status);
    // A rank that fails late must find the others still in MPI, and asleep rather than spinning.
    world.transport().rest_at_barrier();
  }
  detail::stop_library();
  if (error) std::rethrow_exception(error);
  return status;
}

std::string wrong_size_message(int wanted, int size) {
  const std::string got = size == 1 ? "a separate one-rank job" : "a job of " + std::to_string(size);
  return std::to_string(wanted) + " ranks were asked for, and this is " + got + ": " + launcher_advice();
}

void require_ranks(const Communicator& world, int ranks) {
  world.agree([&] {
    if (world.size() != ranks) throw InputError(wrong_size_message(ranks, world.size()));
  });
}

bool is_in_step(const std::exception& error, const Communicator& world) {
  const auto* shared = dynamic_cast<const OnEveryRank*>(&error);
  return world.size() == (shared != nullptr ? shared->ranks() : 1) && !detail::has_spawn_links();
}

std::optional<std::string> find_program(const std::string& name) {
  if (const char* folders = std::getenv("PATH"); folders != nullptr && name.find('/') == name.npos) {
    for (const std::string_view folder : split(folders, ':')) {
      if (const fs::path path = fs::path(folder) / name; is_program(path)) return fs::absolute(path).string();
    }
  }
  return is_program(name) ? std::optional(fs::absolute(name).string()) : std::nullopt;
}

void abort_job(const Communicator& world, const std::string& message) {
  std::fflush(nullptr);
  dprintf(STDERR_FILENO, "%s: rank %d ends the job: %s\n", program_invocation_short_name, world.rank(),
          escape_controls(message).c_str());
  remove_unfinished_files();
  let_launcher_read();
  detail::abort_library(error_status);
}

}  // namespace wavebench::mpi
