#include "validate/isolated_conformance.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <iomanip>
#include <limits>
#include <optional>
#include <sstream>

#include "core/error.h"
#include "core/text.h"
#include "system/child_process.h"
#include "system/descriptor.h"
#include "system/machine_trouble.h"

namespace wavebench {
namespace {

using Results = std::vector<ConformanceResult>;

using NoteList = std::pair<const char*, std::vector<CaseNote> ConformanceResult::*>;
constexpr NoteList note_lists[] = {{"failed", &ConformanceResult::failed},
                                   {"skipped", &ConformanceResult::skipped},
                                   {"left-out", &ConformanceResult::left_out},
                                   {"delegated", &ConformanceResult::delegated}};

/// The child's end of a pipe. A message is a word and its values, and ends with a NUL.
class Journal {
 public:
  explicit Journal(const Descriptor& pipe) : pipe_(pipe) {}

  template <class... Values>
  void send(const char* kind, const Values&... values) const {
    std::ostringstream message;
    message << kind;
    ((message << ' ' << values), ...);
    std::string text = message.str();
    std::ranges::replace(text, '\0', ' ');
    text.push_back('\0');
    for (std::string_view rest = text; !rest.empty();) {
      const ssize_t sent = write(pipe_.get(), rest.data(), rest.size());
      if (sent < 0 && errno != EINTR) _exit(EXIT_FAILURE);
      if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
    }
  }

  void send_result(const ConformanceResult& result) const {
    send("result", std::quoted(result.engine), std::quoted(result.variant), to_string(result.precision),
         result.on_host, result.passed, format_number(result.error_ratio));
    for (const auto& [kind, notes] : note_lists) {
      for (const CaseNote& note : result.*notes)
        send(kind, std::quoted(note.name), std::quoted(note.reason), note.has_cause);
    }
  }

 private:
  const Descriptor& pipe_;
};

using Work = std::function<void(const Journal&)>;

[[noreturn]] void run_as_child(const Work& work, const Journal& journal) noexcept {
  try {
    work(journal);
    journal.send("done");
  } catch (const std::exception& error) {
    journal.send("refused", std::quoted(message_of(error)));
  }
  static_cast<void>(std::fflush(nullptr));  // What an engine printed.
  _exit(EXIT_SUCCESS);
}

void send_conformance(std::span<const EngineInfo> engines, ConformanceOptions options,
                      const Journal& journal) {
  options.progress = [&](const std::string& name, std::int64_t done, std::int64_t total) {
    journal.send("progress", std::quoted(name), done, total);
  };
  options.before_trial = [&](const std::string& result, const std::string& name) {
    journal.send("trial", std::quoted(result), std::quoted(name));
  };
  for (const ConformanceResult& result : run_conformance(engines, options)) journal.send_result(result);
}

constexpr double no_timeout = std::numeric_limits<double>::infinity();

/// False if the pipe has neither data nor its end after so long.
bool becomes_readable(const Descriptor& pipe, double seconds) {
  using Clock = std::chrono::steady_clock;
  constexpr int wait_ms = 100;
  pollfd request{pipe.get(), POLLIN, 0};
  for (const auto since = Clock::now(); poll(&request, 1, wait_ms) <= 0;) {
    if (std::chrono::duration<double>(Clock::now() - since).count() > seconds) return false;
  }
  return true;
}

/// What became of one child.
struct Attempt {
  Results results;
  std::string answer;
  bool is_done = false;
  bool is_finding_truth = false;  ///< That time is not an engine's, so no timeout runs.
  std::optional<std::string> refusal;
  Crash crash;  ///< Unless it was done or refused. It names no result if no trial had begun.

  void take(const std::string& message, const ConformanceOptions& options) {
    std::istringstream in(message);
    const auto word = [&in] {
      std::string text;
      in >> std::quoted(text);
      return text;
    };
    const std::string kind = word();
    is_finding_truth = kind == "progress";
    if (kind == "progress") {
      const std::string name = word();
      const std::int64_t done = std::stoll(word());
      if (options.progress) options.progress(name, done, std::stoll(word()));
    } else if (kind == "trial") {
      crash = {word(), {word(), ""}};
    } else if (kind == "result") {
      results.push_back({word(), word(), parse_precision(word()), word() == "1", std::stoll(word())});
      results.back().error_ratio = parse_number(word()).value_or(0);
    } else if (kind == "answer") {
      answer = word();
    } else if (kind == "refused") {
      refusal = word();
    } else if (kind == "done") {
      is_done = true;
    } else {
      const auto notes = std::ranges::find(note_lists, kind, &NoteList::first)->second;
      (results.back().*notes).push_back({word(), word(), word() == "1"});
    }
  }

  /// False if the child fell silent.
  bool listen(const Descriptor& pipe, const ConformanceOptions& options, double timeout_seconds) {
    std::string message;
    char bytes[4096];
    while (becomes_readable(pipe, is_finding_truth ? no_timeout : timeout_seconds)) {
      const ssize_t got = read(pipe.get(), bytes, sizeof bytes);
      if (got == 0) return true;
      if (got < 0 && errno != EINTR) throw Error("cannot hear from the engines: " + error_text(errno));
      for (ssize_t i = 0; i < got; ++i) {
        if (bytes[i] == '\0') {
          take(std::exchange(message, ""), options);
        } else {
          message.push_back(bytes[i]);
        }
      }
    }
    return false;
  }
};

ProcessOutcome wait_for_end(pid_t child, bool timed_out) {
  if (timed_out) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return {.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          .timed_out = timed_out,
          .output = {},
          .errors = {}};
}

Attempt attempt_in_child(const Work& work, const ConformanceOptions& options, double timeout_seconds) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw Error("cannot make a pipe: " + error_text(errno));
  const Descriptor reader(ends[0]);
  Descriptor writer(ends[1]);
  static_cast<void>(std::fflush(nullptr));
  const pid_t child = fork();
  if (child < 0) throw Error("cannot start a process for the engines: " + error_text(errno));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    run_as_child(work, Journal(writer));
  }
  writer.close();
  Attempt made;
  const bool timed_out = !made.listen(reader, options, timeout_seconds);
  made.crash.note.reason = wait_for_end(child, timed_out).what_happened(timeout_seconds);
  return made;
}

Attempt attempt(std::span<const EngineInfo> engines, const ConformanceOptions& options,
                double timeout_seconds) {
  return attempt_in_child([&](const Journal& journal) { send_conformance(engines, options, journal); },
                          options, timeout_seconds);
}

/// Starts again after each crash, which the next attempt reports in place of repeating it.
Results run_alone(const EngineInfo& engine, ConformanceOptions options, double timeout_seconds) {
  for (;;) {
    const Attempt made = attempt({&engine, 1}, options, timeout_seconds);
    // The options were accepted for all engines together, so this one only lacks the variant.
    if (made.refusal) return {};
    if (made.is_done) return made.results;
    if (made.crash.result.empty() ||
        std::ranges::count(options.crashes, made.crash.result, &Crash::result) > 0) {
      Results results;
      for (const Precision precision : options.precisions) {
        results.push_back({.engine = engine.name,
                           .variant = options.engine.variant,
                           .precision = precision,
                           .on_host = engine.uses_gpu && options.engine.device == Device::host,
                           .failed = {{options.case_filter, "outside any case, " + made.crash.note.reason}}});
      }
      return results;
    }
    options.crashes.push_back(made.crash);
  }
}

/// A kernel's fault, such as an illegal address, fails every later CUDA call of its process. So where several
/// engines failed on a device, each is judged in a process of its own, unless none then fails.
Results retry_on_fresh_devices(std::span<const EngineInfo> engines, const Results& together,
                               const ConformanceOptions& options, double timeout_seconds) {
  const auto is_suspect = [&](const EngineInfo& engine) {
    return engine.uses_gpu && std::ranges::any_of(together, [&](const ConformanceResult& result) {
             return result.engine == engine.name && !result.on_host && !result.failed.empty();
           });
  };
  if (std::ranges::count_if(engines, is_suspect) < 2) return together;
  Results results = together;
  bool fails_alone = false;
  for (const EngineInfo& engine : engines) {
    if (!is_suspect(engine)) continue;
    for (const ConformanceResult& result : run_alone(engine, options, timeout_seconds)) {
      fails_alone = fails_alone || !result.failed.empty();
      const auto earlier = std::ranges::find(results, result.name(), &ConformanceResult::name);
      if (earlier != results.end()) *earlier = result;
    }
  }
  return fails_alone ? results : together;
}

}  // namespace

std::string ask_in_child(const std::string& subject, const std::function<std::string()>& question) {
  const ConformanceOptions no_progress;
  const Attempt made =
      attempt_in_child([&](const Journal& journal) { journal.send("answer", std::quoted(question())); },
                       no_progress, no_timeout);
  if (made.refusal) throw Error(*made.refusal);
  if (!made.is_done) throw ChildDied(subject + " " + made.crash.note.reason);
  return made.answer;
}

Results run_isolated_conformance(std::span<const EngineInfo> engines, const ConformanceOptions& options,
                                 double timeout_seconds) {
  // Together, the engines share each case's truth.
  const Attempt together = attempt(engines, options, timeout_seconds);
  if (together.refusal) throw InputError(*together.refusal);
  if (together.is_done) return retry_on_fresh_devices(engines, together.results, options, timeout_seconds);

  // Apart, none is blamed for memory that another has damaged.
  Results results;
  for (const EngineInfo& engine : engines) {
    for (ConformanceResult& result : run_alone(engine, options, timeout_seconds))
      results.push_back(std::move(result));
  }
  if (overall_verdict(results) == Verdict::failed) return results;
  const auto blamed = std::ranges::find(results, together.crash.result, &ConformanceResult::name);
  if (blamed == results.end()) throw Error("the suite " + together.crash.note.reason);
  blamed->failed.push_back(
      {together.crash.note.name, together.crash.note.reason + ", but not when tried again"});
  return results;
}

}  // namespace wavebench
