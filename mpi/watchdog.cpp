#include "mpi/watchdog.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <mutex>
#include <utility>

#include "core/text.h"
#include "system/exit_status.h"
#include "system/last_output.h"

namespace wavebench::mpi {
namespace {

constexpr std::string_view watchdog_kind = "watchdog";
constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
constexpr std::chrono::microseconds turn_length{20};
constexpr std::chrono::milliseconds look_interval{50};
// A rank that polls gets more of a processor than this, even on a crowded machine.
constexpr double asleep_share = 0.01;

/// What a signal handler needs.
struct Whereabouts {
  std::atomic<bool> is_watched = false;
  std::atomic<const char*> place = "its start";
  std::atomic<std::int64_t> stage = 0;
  std::atomic<std::int64_t> detail = 0;
  std::atomic<std::uint64_t> moves = 0;
  int output = -1;
  std::string opening;  ///< A message's line, up to the end of the rank.
  std::array<struct sigaction, NSIG> earlier_actions{};
} whereabouts;

/// Writes the rank, the event, its number, the stage, the detail, the place and the text. It is safe in a
/// signal handler, and waits until the line is read: a launcher that ends a job drops what is in its pipes.
void tell_parent(std::string_view event, int number = 0, std::string_view text = "") {
  std::array<char, PIPE_BUF> line{};
  char* end = std::ranges::copy(whereabouts.opening, line.data()).out;
  const auto add = [&](std::string_view word) {
    end = std::ranges::copy(word.substr(0, line.size() / 4), end).out;
    *end++ = '\t';
  };
  add(event);
  for (const std::int64_t value :
       {std::int64_t{number}, whereabouts.stage.load(), whereabouts.detail.load()}) {
    std::array<char, 24> digits{};
    add({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr});
  }
  add(whereabouts.place.load());
  add(text);
  *end++ = '\n';
  if (write_whole_line(whereabouts.output, {line.data(), end})) wait_until_read(whereabouts.output);
}

void on_crash(int signal) {
  tell_parent("crash", signal);
  sigaction(signal, &whereabouts.earlier_actions[static_cast<std::size_t>(signal)], nullptr);
  static_cast<void>(std::raise(signal));
}

void on_early_exit() {
  if (whereabouts.is_watched) tell_parent("crash");
}

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

/// For this thread and those that it starts. Linux before 6.12 ignores it, but lets a waking thread in
/// sooner.
void ask_for_short_time_slices() {
  // The kernel's sched_attr, which older C libraries do not declare.
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t slice_nanoseconds, deadline, period;
  } attributes{};
  if (syscall(SYS_sched_getattr, 0, &attributes, sizeof(attributes), 0) != 0) return;
  attributes.slice_nanoseconds = 100'000;  // The shortest that it allows.
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

/// Lets a short while pass. Each time that this thread wakes, the kernel chooses afresh who runs next.
void take_turns(clockid_t rank_clock, bool& is_crowded) {
  constexpr double span = 0.01;
  constexpr double crowded_share = 0.6;
  const double start = seconds_on(CLOCK_MONOTONIC);
  const double worked = seconds_on(rank_clock);
  double passed = 0;
  while (passed < span) {
    std::this_thread::sleep_for(is_crowded ? turn_length : std::chrono::duration<double>(span));
    passed = seconds_on(CLOCK_MONOTONIC) - start;
  }
  is_crowded = seconds_on(rank_clock) - worked < crowded_share * passed;
}

}  // namespace

Watchdog::Watchdog(int rank, const Options& options) {
  whereabouts.output = message_descriptor();
  whereabouts.opening = ChildMessage{std::string(watchdog_kind), {std::to_string(rank)}}.line();
  whereabouts.opening.pop_back();
  whereabouts.is_watched = true;
  static std::once_flag once;
  std::call_once(once, [] { static_cast<void>(std::atexit(on_early_exit)); });
  struct sigaction action {};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : crash_signals)
    sigaction(signal, &action, &whereabouts.earlier_actions[static_cast<std::size_t>(signal)]);
  if (options.takes_turns) ask_for_short_time_slices();
  clockid_t rank_clock{};
  pthread_getcpuclockid(pthread_self(), &rank_clock);
  thread_ = std::thread([this, options, rank_clock] { watch(options, rank_clock); });
}

Watchdog::~Watchdog() {
  is_over_ = true;
  thread_.join();
  whereabouts.is_watched = false;
  for (const int signal : crash_signals)
    sigaction(signal, &whereabouts.earlier_actions[static_cast<std::size_t>(signal)], nullptr);
}

void Watchdog::at(const char* place, std::int64_t stage, std::int64_t detail) {
  constexpr auto order = std::memory_order_relaxed;
  whereabouts.place.store(place, order);
  whereabouts.stage.store(stage, order);
  whereabouts.detail.store(detail, order);
  whereabouts.moves.store(whereabouts.moves.load(order) + 1, order);
}

void Watchdog::give_up(const std::string& error) {
  tell_parent("error", 0, escape_controls(error));
  _exit(exit_failed);
}

// A stall is reported at half the patience, so that every rank has spoken before the first one ends the job.
void Watchdog::watch(const Options& options, clockid_t rank_clock) {
  constexpr double longest_look = 1;  // A job that was suspended has not hung.
  std::uint64_t moves = 0;
  double still = 0;
  double worked = seconds_on(rank_clock);
  bool has_told = false;
  bool is_crowded = false;
  for (double last = seconds_on(CLOCK_MONOTONIC); !is_over_;) {
    if (options.takes_turns) {
      take_turns(rank_clock, is_crowded);
    } else {
      std::this_thread::sleep_for(look_interval);
    }
    const double before = std::exchange(last, seconds_on(CLOCK_MONOTONIC));
    still += std::min(last - before, longest_look);
    if (std::exchange(moves, whereabouts.moves) != moves) {
      if (std::exchange(has_told, false)) tell_parent("moved");
      still = 0;
      worked = seconds_on(rank_clock);
    } else if (!has_told && still > options.patience_seconds / 2) {
      tell_parent("stalled", seconds_on(rank_clock) - worked < asleep_share * still ? 1 : 0);
      has_told = true;
    } else if (still > options.patience_seconds) {
      tell_parent("hang");
      _exit(exit_failed);
    }
  }
}

void LastWords::hear(const ChildMessage& message) {
  if (message.kind != watchdog_kind) return;
  const std::string event = message.word(1);
  const int number = static_cast<int>(message.number(2));
  Ending where{.rank = static_cast<int>(message.number(0)),
               .place = message.word(5),
               .stage = static_cast<std::int64_t>(message.number(3)),
               .detail = static_cast<std::int64_t>(message.number(4))};
  if (event == "stalled") return void(stalls_[where.rank] = {where, number != 0});
  if (event == "moved") return void(stalls_.erase(where.rank));
  std::string what = "got an error from " + where.place + ": " + message.word(6);
  where.kind = event == "hang" ? Ending::Kind::hang : Ending::Kind::error;
  if (event == "crash") {
    where.kind = Ending::Kind::crash;
    where.signal = number;
    what = number == 0 ? "exited in " + where.place
                       : "crashed in " + where.place + " with signal " + std::to_string(number) + " (" +
                             strsignal(number) + ")";
  }
  where.sentence = name_ranks({where.rank}) + ' ' + what;
  if (!first_) first_ = where;
}

void LastWords::forget() {
  first_.reset();
  stalls_.clear();
}

std::optional<Ending> LastWords::ending(int ranks) const {
  if (first_ ? first_->kind != Ending::Kind::hang : stalls_.empty()) return first_;
  if (stalls_.empty()) return std::nullopt;
  const auto suspicion = [](const auto& entry) {
    return std::pair(entry.second.where.stage, !entry.second.is_asleep);
  };
  const auto earliest = *std::ranges::min_element(stalls_, {}, suspicion);
  Ending ending = earliest.second.where;
  ending.kind = Ending::Kind::hang;

  std::vector<int> silent;
  for (int rank = 0; rank < ranks; ++rank) {
    if (!stalls_.contains(rank)) silent.push_back(rank);
  }
  // The key says whether they only wait, and where they are.
  std::map<std::pair<bool, std::string>, std::vector<int>> groups;
  for (const auto& entry : stalls_) {
    const bool waits = !silent.empty() || suspicion(entry) != suspicion(earliest);
    const bool sleeps = !waits && entry.second.is_asleep;
    groups[{waits, entry.second.where.place + (sleeps ? ", asleep" : "")}].push_back(entry.first);
  }
  std::vector<std::string> clauses;
  const auto say = [&](const std::vector<int>& group, const std::string& verb, const std::string& rest) {
    clauses.push_back(name_ranks(group) + ' ' + verb + (group.size() == 1 ? "s " : " ") + rest);
  };
  if (!silent.empty()) {
    ending.rank = silent.front();
    say(silent, "hang", "with no sign of life, as if stopped or cut off");
  }
  for (const auto& [key, group] : groups) say(group, key.first ? "wait" : "hang", "in " + key.second);
  constexpr std::size_t most_clauses = 4;
  if (clauses.size() > most_clauses) {
    clauses.resize(most_clauses);
    clauses.emplace_back("and so on");
  }
  ending.sentence = join(clauses, "; ");
  return ending;
}

std::string name_ranks(const std::vector<int>& ranks) {
  constexpr std::size_t most_runs = 8;
  std::vector<std::string> runs;
  std::size_t first = 0;
  for (std::size_t last = 0; last < ranks.size() && runs.size() < most_runs; ++last) {
    if (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) continue;
    runs.push_back(std::to_string(ranks[first]) + (last > first ? '-' + std::to_string(ranks[last]) : ""));
    first = last + 1;
  }
  return (ranks.size() == 1 ? "rank " : "ranks ") + join(runs, ", ") +
         (first < ranks.size() ? " and " + std::to_string(ranks.size() - first) + " more" : "");
}

}  // namespace wavebench::mpi
