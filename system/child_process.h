// Runs a program, or a function, in a child process, and says how it ended. A crash or a hang there then
// costs only that piece of work.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavebench {

struct ProcessOutcome {
  int exit_status = -1;  ///< -1 unless the process exited by itself.
  int signal = 0;        ///< The signal that ended it, if any.
  bool timed_out = false;
  std::string output;  ///< The end of its standard output.
  std::string errors;  ///< The end of its standard error.

  /// The line of `errors` that best says what went wrong, or "".
  std::string error_line() const;
  /// Such as "crashed with signal 11 (Segmentation fault)".
  std::string what_happened(double timeout_seconds) const;
};

/// The one way in which a child answers its parent: a line of a tag, a kind and words, separated by tabs. It
/// survives an MPI launcher, which may put a rank before each line, and what libraries print between lines.
struct ChildMessage {
  std::string kind;
  std::vector<std::string> words{};  ///< Any text, with tabs and newlines too.

  /// Empty, or 0, if the message has no such word.
  std::string word(std::size_t index) const { return index < words.size() ? words[index] : ""; }
  double number(std::size_t index) const;
  std::string line() const;
};

/// Writes a message's line in one piece, so that a launcher cannot mix it with another rank's. It is safe in
/// a signal handler. Returns whether it could.
bool write_whole_line(int descriptor, std::string_view line);

/// Sends a message through standard output.
void print_message(const ChildMessage& message);

/// The messages among the whole lines of `output`. One that another has cut in two is left out.
std::vector<ChildMessage> messages_in(std::string_view output);

using MessageSink = std::function<void(const ChildMessage&)>;

/// Where this process writes messages for its parent: standard output, except within run_forked.
int message_descriptor();

/// Lets a program run until it answers through its LineToParent, and then pauses it with all its threads and
/// descendants. Returns nothing if it ends or hangs instead. The pauses do not count towards its timeout.
using Ask = std::function<std::optional<ChildMessage>(const ChildMessage& question)>;
using Talk = std::function<void(const Ask&)>;

/// Runs `command`, with no shell, and waits for it. It and its descendants are killed when `timeout_seconds`
/// pass without `progressed` returning true, and it is told to end if this process dies. A command that
/// cannot be started exits with status 127. Each NAME=value of `settings` is added to its environment.
/// `talk`, if set, is called once the command has started, and may put questions to it. `hear`, if set, takes
/// each message from its output as it comes, and a message counts as progress.
///
/// Throws Stopped, once the command has ended, if a signal waits in DeferredSignals or if the machine could
/// not give the command a process, threads, memory or a file of the size that it needs.
ProcessOutcome run_process(const std::vector<std::string>& command, double timeout_seconds,
                           const std::function<bool()>& progressed = {},
                           const std::vector<std::string>& settings = {}, const Talk& talk = {},
                           const MessageSink& hear = {});

/// Runs `work` in a forked copy of this process, and passes each message that it sends to `hear`. The child
/// shares this process's standard streams. It is killed if this process dies, or when `timeout_seconds` pass
/// without a message and without `is_excused` returning true.
///
/// Returns nothing if `work` returned, and otherwise how the child ended, as ProcessOutcome::what_happened.
/// What `work` throws comes back as an InputError. Throws Stopped if the machine has no process to give.
///
/// Threads, MPI and CUDA do not survive a fork: call it before this process has started any of them.
[[nodiscard]] std::optional<std::string> run_forked(
    const std::function<void(const MessageSink& send)>& work, const MessageSink& hear,
    double timeout_seconds = std::numeric_limits<double>::infinity(),
    const std::function<bool()>& is_excused = {});

}  // namespace wavebench
