#include "system/child_process.h"

#include <fcntl.h>
#include <omp.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "core/text.h"
#include "system/descriptor.h"
#include "system/exit_status.h"
#include "system/machine_trouble.h"
#include "system/stopped.h"
#include "system/unfinished_file.h"

namespace wavebench {
namespace {

using Clock = std::chrono::steady_clock;

// Room for a list of a hundred thousand cases, and a bound on a child that prints for ever.
constexpr std::size_t kept_bytes = std::size_t{1} << 23;
constexpr std::size_t max_error_line = 400;
constexpr std::size_t least_rule = 60;
// Output and its end wake the parent at once. Otherwise it sleeps, so as not to disturb the timing.
constexpr int idle_wait_ms = 200;
// SIGTERM seldom comes from the case itself, so the same signal is awaited for longer.
constexpr int job_signal_wait_ms = 2000;
// An MPI launcher needs a moment after SIGTERM to end its ranks, which are not in its process group.
constexpr std::chrono::seconds grace{2};
constexpr int cannot_start = 127;

// One of the child's output streams.
class Capture {
 public:
  Capture() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Stopped("cannot make a pipe: " + error_text(errno));
    read_ = Descriptor(ends[0]);
    write_ = Descriptor(ends[1]);
    fcntl(read_.get(), F_SETFL, O_NONBLOCK);
  }

  Descriptor& child_end() { return write_; }
  pollfd request() const { return {read_.get(), POLLIN, 0}; }
  bool is_open() const { return static_cast<bool>(read_); }
  const std::string& text() const { return text_; }

  // A pipe holds 64 KiB, so one read empties it.
  void take() {
    std::array<char, 65536> chunk;
    const ssize_t count = read_ ? read(read_.get(), chunk.data(), chunk.size()) : -1;
    if (count == 0) read_.close();
    if (count > 0) text_.append(chunk.data(), static_cast<std::size_t>(count));
    if (text_.size() > 2 * kept_bytes) text_.erase(0, kept_bytes);
  }

 private:
  Descriptor read_;
  Descriptor write_;
  std::string text_;
};

// Under OMP_PROC_BIND, OpenMP has confined this thread to one place, and a child would inherit that.
std::optional<cpu_set_t> all_places() {
  if (omp_get_num_places() == 0) return std::nullopt;
  cpu_set_t cpus{};
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(static_cast<std::size_t>(omp_get_place_num_procs(place)));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) CPU_SET(static_cast<std::size_t>(id), &cpus);
  }
  return cpus;
}

// A process group, which does not outlive this object.
class Child {
 public:
  Child(std::vector<std::string> command, std::vector<std::string> settings, Capture& output,
        Capture& errors) {
    std::vector<char*> argv;
    argv.reserve(command.size() + 1);
    for (std::string& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);
    const std::optional<cpu_set_t> cpus = all_places();
    const Descriptor no_input(open("/dev/null", O_RDONLY | O_CLOEXEC));
    std::signal(SIGCHLD, SIG_DFL);  // If it was inherited as ignored, no exit status would be kept.
    id_ = fork();
    if (id_ < 0) throw Stopped("cannot start " + quote(command[0]) + ": " + error_text(errno));
    if (id_ == 0) {
      setpgid(0, 0);
      prctl(PR_SET_PDEATHSIG, SIGTERM);
      if (cpus) sched_setaffinity(0, sizeof(cpu_set_t), &*cpus);
      dup2(no_input.get(), STDIN_FILENO);
      dup2(output.child_end().get(), STDOUT_FILENO);
      dup2(errors.child_end().get(), STDERR_FILENO);
      for (std::string& setting : settings) putenv(setting.data());
      execvp(argv[0], argv.data());
      dprintf(STDERR_FILENO, "cannot start %s: %s\n", argv[0], std::strerror(errno));
      _exit(cannot_start);
    }
    setpgid(id_, id_);
    output.child_end().close();
    errors.child_end().close();
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (!ending()) kill(-id_, SIGTERM);
    for (const auto deadline = Clock::now() + grace; !ending() && Clock::now() < deadline;)
      poll(nullptr, 0, 1);
    kill(-id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  // How the process ended, if it has. It is not reaped, so its id cannot pass to another before the kill
  // above.
  std::optional<siginfo_t> ending() const {
    siginfo_t info{};
    waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid == 0 ? std::nullopt : std::optional(info);
  }

 private:
  pid_t id_;
};

/// A sanitizer's summary is followed by pages of detail, and an MPI job's error by its library's.
bool is_final(std::string_view line) {
  return line.starts_with("SUMMARY: ") || line.find(" ends the job: ") != line.npos ||
         line.find(" one-rank job") != line.npos;
}

void stop_if_interrupted() {
  if (const int signal = DeferredSignals::pending(); signal != 0)
    throw Stopped("interrupted by signal " + std::to_string(signal) + " (" + strsignal(signal) + ")");
}

void stop_if_the_machine_failed(const ProcessOutcome& outcome) {
  if (outcome.signal == SIGXFSZ) throw Stopped(file_size_message);
  if (outcome.exit_status == exit_ok) return;
  const auto says = [&](const char* words) { return outcome.errors.find(words) != std::string::npos; };
  for (const char* message : {no_threads_message, out_of_memory_message, file_size_message}) {
    if (says(message)) throw Stopped(message);
  }
  // A program without our guard has only the words of GCC's or LLVM's OpenMP.
  if (says("libgomp: Thread creation failed") || says("OMP: Error #34")) throw Stopped(no_threads_message);
}

}  // namespace

std::string ProcessOutcome::error_line() const {
  std::string_view best;
  // Launchers have the last word: Open MPI between ruled lines, and Slurm under its name. That counts only if
  // the job said nothing.
  std::string launchers;
  bool is_ruled_in = false;
  for (const std::string_view whole : split(errors, '\n')) {
    const std::string_view line = trim(whole.substr(0, whole.find('\0')));  // Open MPI ends with a NUL.
    if (line.size() >= least_rule && line.find_first_not_of('-') == line.npos) {
      is_ruled_in = !is_ruled_in;
    } else if (!line.empty() && (is_ruled_in || line.starts_with("srun: "))) {
      launchers.append(launchers.empty() ? "" : " ").append(line);
    } else if (!line.empty() && !is_final(best)) {
      best = line;
    }
  }
  return escape_controls((best.empty() ? std::string_view(launchers) : best).substr(0, max_error_line));
}

std::string ProcessOutcome::what_happened(double timeout_seconds) const {
  if (timed_out) {
    return "hung: killed after " + format_number(timeout_seconds) + " s (raise --timeout if it is only slow)";
  }
  const std::string line = error_line();
  const std::string detail = line.empty() ? "" : ": " + line;
  if (signal != 0) {
    return "crashed with signal " + std::to_string(signal) + " (" + strsignal(signal) + ")" + detail;
  }
  return "ended with exit status " + std::to_string(exit_status) + detail;
}

ProcessOutcome run_process(const std::vector<std::string>& command, double timeout_seconds,
                           const std::function<bool()>& progressed,
                           const std::vector<std::string>& settings) {
  stop_if_interrupted();
  Capture output;
  Capture errors;
  const Child child(command, settings, output, errors);
  std::optional<siginfo_t> ending;
  for (auto since = Clock::now(); !ending;) {
    std::array requests{output.request(), errors.request()};
    poll(requests.data(), requests.size(), output.is_open() || errors.is_open() ? idle_wait_ms : 1);
    ending = child.ending();
    if (!ending) stop_if_interrupted();
    output.take();
    errors.take();
    if (progressed && progressed()) since = Clock::now();
    if (std::chrono::duration<double>(Clock::now() - since).count() > timeout_seconds) break;
  }
  ProcessOutcome outcome{.timed_out = !ending, .output = output.text(), .errors = errors.text()};
  if (ending) (ending->si_code == CLD_EXITED ? outcome.exit_status : outcome.signal) = ending->si_status;
  // A batch system signals every process of a job, and may reach the child first. Launchers and shells pass
  // a signal on as a high exit status.
  if (DeferredSignals::pending() == 0 && (outcome.signal != 0 || outcome.exit_status > exit_bad_input))
    poll(nullptr, 0, outcome.signal == SIGTERM ? job_signal_wait_ms : idle_wait_ms);
  if (outcome.exit_status != exit_ok) stop_if_interrupted();
  stop_if_the_machine_failed(outcome);
  return outcome;
}

}  // namespace wavebench
