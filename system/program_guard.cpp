#include "system/program_guard.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "core/text.h"
#include "system/exit_status.h"
#include "system/last_output.h"
#include "system/machine_trouble.h"
#include "system/output_file.h"
#include "system/unfinished_file.h"

namespace wavebench {
namespace {

int guards = 0;
pid_t guarded_process = 0;
std::array<char, 256> message_start{};

/// How a forked child tells the program that it could not start threads. Launchers use SIGUSR1 and SIGUSR2.
int no_threads_signal() { return SIGRTMIN; }

/// Async-signal-safe.
[[noreturn]] void end_with(int status, const char* message) {
  remove_unfinished_files();
  const auto piece = [](const char* text) { return iovec{const_cast<char*>(text), std::strlen(text)}; };
  const std::array line{piece(message_start.data()), piece(message), piece("\n")};
  [[maybe_unused]] const ssize_t written = writev(STDERR_FILENO, line.data(), line.size());
  let_launcher_read();
  _exit(status);
}

/// A forked child passes the signal on, or its parent would take its end for an engine's crash.
[[noreturn]] void give_up(int signal) {
  if (getpid() == guarded_process)
    end_with(exit_bad_input, signal == SIGXFSZ ? file_size_message : no_threads_message);
  if (getppid() == guarded_process) kill(guarded_process, signal);
  _exit(exit_bad_input);
}

/// OutputFile stays within the limit, and a full log is no reason to lose the results. Any other file is a
/// library's, such as MPI's shared memory, and its own error would not name the cause.
void on_file_size_limit(int signal) {
  for (const int log : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat file {};
    if (fstat(log, &file) == 0 && S_ISREG(file.st_mode) && file.st_size >= file_size_limit()) return;
  }
  give_up(signal);
}

/// libgomp has no way to report an error but exit(1), which an engine may call too. Only the caller tells
/// them apart.
bool openmp_called_exit() {
  std::array<void*, 16> frames{};
  const int count = backtrace(frames.data(), frames.size());
  bool follows_exit = false;
  for (int i = 0; i < count; ++i) {
    Dl_info place{};
    // A call that never returns may be its function's last instruction.
    if (dladdr(static_cast<char*>(frames[i]) - 1, &place) == 0) continue;
    if (follows_exit) return std::strstr(place.dli_fname, "libgomp") != nullptr;
    follows_exit = place.dli_sname != nullptr && std::strcmp(place.dli_sname, "exit") == 0;
  }
  return false;
}

void on_early_exit(int status, void* /*unused*/) {
  if (guards == 0) return;
  std::fflush(nullptr);
  if (openmp_called_exit()) give_up(no_threads_signal());
  if (getpid() != guarded_process) return;
  if (status == exit_ok)
    end_with(exit_failed, "an engine or a library ended the program early, with exit status 0");
  remove_unfinished_files();
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

ProgramGuard::ProgramGuard(std::string_view program) {
  if (guards++ > 0) return;
  guarded_process = getpid();
  std::snprintf(message_start.data(), message_start.size(), "%s: ", escape_controls(program).c_str());
  // Handlers, and not SIG_IGN, which the programs that we start would inherit.
  handle(SIGPIPE, [](int) {});
  handle(SIGXFSZ, on_file_size_limit);
  handle(no_threads_signal(), give_up);
  on_exit(on_early_exit, nullptr);
}

ProgramGuard::~ProgramGuard() { --guards; }

}  // namespace wavebench
