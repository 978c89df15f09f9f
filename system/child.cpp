#include "system/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <utility>

#include "system/stopped.h"
#include "system/unfinished_file.h"

namespace wavebench {
namespace {

// Room for a list of a hundred thousand cases, and a bound on a child that prints for ever.
constexpr std::size_t kept_bytes = std::size_t{1} << 23;
// Output and its end wake the parent at once. Otherwise it sleeps, so as not to disturb the timing.
constexpr int idle_wait_ms = 200;
// An MPI launcher needs a moment after SIGTERM to end its ranks, which are not in its process group.
constexpr std::chrono::seconds grace{2};
// Under a debugger, a process may never stop.
constexpr std::chrono::milliseconds most_pausing{50};
constexpr int pipe_bytes = 65536;

}  // namespace

void stop_if_interrupted() {
  if (const int signal = DeferredSignals::pending(); signal != 0)
    throw Stopped("interrupted by signal " + std::to_string(signal) + " (" + strsignal(signal) + ")");
}

Child::Capture::Capture() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Stopped("cannot make a pipe: " + error_text(errno));
  own_end = Descriptor(ends[0]);
  child_end = Descriptor(ends[1]);
  fcntl(own_end.get(), F_SETFL, O_NONBLOCK);
  fcntl(own_end.get(), F_SETPIPE_SZ, pipe_bytes);
}

// One read empties the pipe.
void Child::Capture::take() {
  std::array<char, pipe_bytes> chunk;
  const ssize_t count = own_end ? read(own_end.get(), chunk.data(), chunk.size()) : -1;
  if (count == 0) own_end.close();
  if (count > 0) text.append(chunk.data(), static_cast<std::size_t>(count));
  if (text.size() > 2 * kept_bytes) text.erase(0, kept_bytes);
}

Child::Child(const std::string& name, const std::function<int(int output, int errors)>& body) {
  std::signal(SIGCHLD, SIG_DFL);  // If it was inherited as ignored, no exit status would be kept.
  id_ = fork();
  if (id_ < 0) throw Stopped("cannot start " + name + ": " + error_text(errno));
  // No exception may take the child back into its parent's code.
  if (id_ == 0) [&]() noexcept { _exit(body(output_.child_end.get(), errors_.child_end.get())); }();
  output_.child_end.close();
  errors_.child_end.close();
}

Child::~Child() {
  using Clock = std::chrono::steady_clock;
  if (!ending()) {
    send_signal(SIGTERM);
    resume();
  }
  for (const auto deadline = Clock::now() + grace; !ending() && Clock::now() < deadline;) poll(nullptr, 0, 1);
  send_signal(SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

ProcessOutcome Child::watch(double timeout_seconds, const Progressed& progressed) {
  wait_for_input(-1, timeout_seconds, progressed);
  ProcessOutcome outcome{.timed_out = !end_, .output = output_.text, .errors = errors_.text};
  if (end_) (end_->si_code == CLD_EXITED ? outcome.exit_status : outcome.signal) = end_->si_status;
  return outcome;
}

bool Child::wait_for_input(int descriptor, double timeout_seconds, const Progressed& progressed) {
  using Clock = std::chrono::steady_clock;
  for (auto last = Clock::now(); !end_ && seconds_without_progress_ <= timeout_seconds;) {
    std::array requests{pollfd{descriptor, POLLIN, 0}, pollfd{output_.own_end.get(), POLLIN, 0},
                        pollfd{errors_.own_end.get(), POLLIN, 0}};
    poll(requests.data(), requests.size(), output_.own_end || errors_.own_end ? idle_wait_ms : 1);
    end_ = ending();
    if (!end_) stop_if_interrupted();
    output_.take();
    errors_.take();
    const auto since = std::exchange(last, Clock::now());
    // A longer gap means that this process was suspended, which is no hang of the child's.
    seconds_without_progress_ +=
        std::min(std::chrono::duration<double>(last - since).count(), 2e-3 * idle_wait_ms);
    if (progressed && progressed(output_.text)) seconds_without_progress_ = 0;
    if (requests[0].revents != 0) return true;
  }
  return false;
}

// The other threads run on until one has been given a processor to take the signal.
void Child::pause() const {
  using Clock = std::chrono::steady_clock;
  sigset_t changes{};
  sigset_t mask{};
  sigemptyset(&changes);
  sigaddset(&changes, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &changes, &mask);
  send_signal(SIGSTOP);
  constexpr timespec millisecond{.tv_sec = 0, .tv_nsec = 1000000};
  siginfo_t info{};
  for (const auto deadline = Clock::now() + most_pausing; info.si_pid == 0 && Clock::now() < deadline;) {
    sigtimedwait(&changes, nullptr, &millisecond);
    waitid(P_PID, static_cast<id_t>(id_), &info, WSTOPPED | WEXITED | WNOHANG | WNOWAIT);
  }
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
}

void Child::send_signal(int signal) const {
  if (kill(-id_, signal) != 0) kill(id_, signal);
}

// How the process ended, if it has. It is not reaped, so its id cannot pass to another before a signal.
std::optional<siginfo_t> Child::ending() const {
  siginfo_t info{};
  waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT);
  return info.si_pid == 0 ? std::nullopt : std::optional(info);
}

}  // namespace wavebench
