#include "system/last_output.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace wavebench {
namespace {

std::atomic<bool> has_launcher = false;

bool is_unread_pipe(int descriptor) {
  struct stat file {};
  int bytes = 0;
  return fstat(descriptor, &file) == 0 && S_ISFIFO(file.st_mode) &&
         ioctl(descriptor, FIONREAD, &bytes) == 0 && bytes > 0;
}

void linger_on_failure(int status, void* /*unused*/) {
  if (status == EXIT_SUCCESS) return;
  std::fflush(nullptr);
  let_launcher_read();
}

}  // namespace

void wait_until_read(int descriptor) noexcept {
  constexpr int terminal_ms = 100;
  constexpr int patience_ms = 1000;
  poll(nullptr, 0, isatty(descriptor) == 1 ? terminal_ms : 1);
  for (int waited_ms = 0; waited_ms < patience_ms && is_unread_pipe(descriptor); ++waited_ms)
    poll(nullptr, 0, 1);
}

void note_launcher() {
  if (!has_launcher.exchange(true)) on_exit(linger_on_failure, nullptr);
}

void let_launcher_read() noexcept {
  if (!has_launcher) return;
  wait_until_read(STDOUT_FILENO);
  wait_until_read(STDERR_FILENO);
}

}  // namespace wavebench
