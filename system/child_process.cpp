#include "system/child_process.h"

#include <fcntl.h>
#include <omp.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "core/error.h"
#include "core/text.h"
#include "system/child.h"
#include "system/conversation.h"
#include "system/descriptor.h"
#include "system/exit_status.h"
#include "system/machine_trouble.h"
#include "system/stopped.h"
#include "system/unfinished_file.h"

namespace wavebench {
namespace {

constexpr std::size_t max_error_line = 400;
constexpr std::size_t least_rule = 60;
// SIGTERM seldom comes from the case itself, so the same signal is awaited for longer.
constexpr int job_signal_wait_ms = 2000;
constexpr int other_signal_wait_ms = 200;
constexpr int cannot_start = 127;
constexpr std::string_view message_tag = "wavebench-says\t";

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

/// Within a message's words, two ASCII separators stand for the tab and the newline. This turns either pair
/// into the other.
std::string swap_separators(std::string text) {
  constexpr std::string_view from{"\t\n\x1f\x1e\0", 5};
  for (char& c : text) c = from.find(c) == from.npos ? c : "\x1f\x1e\t\n "[from.find(c)];
  return text;
}

/// A sanitizer's summary is followed by pages of detail, and an MPI job's error by its library's.
bool is_final(std::string_view line) {
  return line.starts_with("SUMMARY: ") || line.find(" ends the job: ") != line.npos ||
         line.find(" one-rank job") != line.npos;
}

int descriptor_to_parent = STDOUT_FILENO;

/// Takes the whole lines out of `output`. Returns whether they held a message.
bool pass_on_messages(std::string& output, const MessageSink& hear) {
  const std::vector<ChildMessage> messages = messages_in(output);
  output.erase(0, output.rfind('\n') + 1);
  std::ranges::for_each(messages, std::cref(hear));
  return !messages.empty();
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
                           const std::function<bool()>& progressed, const std::vector<std::string>& settings,
                           const Talk& talk, const MessageSink& hear) {
  stop_if_interrupted();
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  const std::optional<cpu_set_t> cpus = all_places();
  const Descriptor no_input(open("/dev/null", O_RDONLY | O_CLOEXEC));
  std::optional<LineToChild> line;
  if (talk) line.emplace();
  const auto execute = [&](int output, int errors) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, line ? SIGKILL : SIGTERM);  // No other signal ends a paused process.
    if (line) line->pass_on();
    if (cpus) sched_setaffinity(0, sizeof(cpu_set_t), &*cpus);
    dup2(no_input.get(), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    for (const std::string& setting : settings) putenv(const_cast<char*>(setting.c_str()));
    execvp(argv[0], argv.data());
    dprintf(STDERR_FILENO, "cannot start %s: %s\n", argv[0], std::strerror(errno));
    return cannot_start;
  };
  Child child(quote(command[0]), execute);
  if (line) line->converse(child, timeout_seconds, talk);
  ProcessOutcome outcome = child.watch(timeout_seconds, [&](std::string& output) {
    return (hear && pass_on_messages(output, hear)) || (progressed && progressed());
  });
  // A batch system signals every process of a job, and may reach the child first. Launchers and shells pass
  // a signal on as a high exit status.
  if (DeferredSignals::pending() == 0 && (outcome.signal != 0 || outcome.exit_status > exit_bad_input))
    poll(nullptr, 0, outcome.signal == SIGTERM ? job_signal_wait_ms : other_signal_wait_ms);
  if (outcome.exit_status != exit_ok) stop_if_interrupted();
  stop_if_the_machine_failed(outcome);
  return outcome;
}

int message_descriptor() { return descriptor_to_parent; }

double ChildMessage::number(std::size_t index) const { return parse_number(word(index)).value_or(0); }

std::string ChildMessage::line() const {
  std::string text = std::string(message_tag) + kind + '\t';
  for (const std::string& word : words) text += swap_separators(word) + '\t';
  return text + '\n';
}

// Open MPI gives each rank a terminal, and a terminal that processes its output passes it on tab by tab.
bool write_whole_line(int descriptor, std::string_view line) {
  termios usual{};
  const bool is_terminal = tcgetattr(descriptor, &usual) == 0;
  termios plain = usual;
  plain.c_oflag &= ~tcflag_t{OPOST};
  if (is_terminal) tcsetattr(descriptor, TCSANOW, &plain);
  const bool is_written = write_all(descriptor, std::as_bytes(std::span(line)), std::nullopt);
  if (is_terminal) tcsetattr(descriptor, TCSANOW, &usual);
  return is_written;
}

void print_message(const ChildMessage& message) {
  static_cast<void>(std::fflush(stdout));
  write_whole_line(STDOUT_FILENO, message.line());
}

std::vector<ChildMessage> messages_in(std::string_view output) {
  std::vector<ChildMessage> messages;
  for (const std::string_view line : split(output.substr(0, output.rfind('\n') + 1), '\n')) {
    // The tag comes first, and after the last tab at most a terminal's carriage return.
    const auto fields = split(line.substr(std::min(line.size(), line.rfind(message_tag))), '\t');
    if (fields.size() > 2) messages.push_back({std::string(fields[1])});
    for (std::size_t i = 2; i + 1 < fields.size(); ++i)
      messages.back().words.push_back(swap_separators(std::string(fields[i])));
  }
  return messages;
}

std::optional<std::string> run_forked(const std::function<void(const MessageSink& send)>& work,
                                      const MessageSink& hear, double timeout_seconds,
                                      const std::function<bool()>& is_excused) {
  // The child stays in our process group, so that Ctrl-C, and a launcher's signals to its rank, reach it too.
  const auto call = [&](int output, int /*errors*/) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    descriptor_to_parent = output;
    const MessageSink send = [output](const ChildMessage& message) {
      if (!write_whole_line(output, message.line())) _exit(exit_failed);
    };
    try {
      work(send);
      send({"returned"});
    } catch (const std::exception& error) {
      send({"threw", {message_of(error)}});
    }
    static_cast<void>(std::fflush(nullptr));  // What an engine printed.
    return exit_ok;
  };
  ChildMessage last;
  const MessageSink note = [&](const ChildMessage& message) {
    last = message;
    if (last.kind != "returned" && last.kind != "threw") hear(last);
  };
  const auto listen = [&](std::string& output) {
    return pass_on_messages(output, note) || (is_excused && is_excused());
  };
  static_cast<void>(std::fflush(nullptr));
  const ProcessOutcome outcome = Child("a child process", call).watch(timeout_seconds, listen);
  if (last.kind == "threw") throw InputError(last.word(0));
  return last.kind == "returned" ? std::nullopt : std::optional(outcome.what_happened(timeout_seconds));
}

}  // namespace wavebench
