// Preloaded into a job's ranks, this notes each start of MPI, and each fork before and after it, in the file
// that START_WATCH names. With CRASH_AFTER_START set, the library starts and then crashes on its first use.
#include <dlfcn.h>
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

namespace {

bool has_started = false;

void note(std::string_view line) {
  const char* path = std::getenv("START_WATCH");
  if (path == nullptr) return;
  const int file = open(path, O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
  if (write(file, line.data(), line.size()) < 0) std::abort();
  close(file);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI library has its own names.
extern "C" {

int MPI_Init_thread(int* argc, char*** argv, int wanted, int* granted) {
  const int code = PMPI_Init_thread(argc, argv, wanted, granted);
  has_started = true;
  note("start\n");
  return code;
}

int MPI_Comm_dup(MPI_Comm ranks, MPI_Comm* copy) {
  if (std::getenv("CRASH_AFTER_START") != nullptr) std::raise(SIGKILL);
  return PMPI_Comm_dup(ranks, copy);
}

pid_t fork() noexcept {
  note(has_started ? "late-fork\n" : "early-fork\n");
  return reinterpret_cast<pid_t (*)()>(dlsym(RTLD_NEXT, "fork"))();
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
