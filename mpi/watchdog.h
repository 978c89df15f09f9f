// Says where a job crashed or hung. Each rank has a Watchdog, which writes messages that need no MPI, and the
// process that started the job reads them with LastWords.
#pragma once

#include <atomic>
#include <cstdint>
#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "system/child_process.h"

namespace wavebench::mpi {

/// A process has at most one. While it lives, a crash or an exit() is reported before it takes its course,
/// and a rank that stays in one place for `patience_seconds` is reported and ended.
class Watchdog {
 public:
  struct Options {
    double patience_seconds = 0;
    /// While this rank shares its processor, it is interrupted so often that ranks which spin there take
    /// turns in microseconds, and not in time slices. For work that is not timed.
    bool takes_turns = false;
  };

  Watchdog(int rank, const Options& options);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  /// Notes progress, in a few nanoseconds. `place` must outlive the watchdog. Ranks that are in step give the
  /// same `stage`, and a later stage is higher. `detail` is the caller's own.
  static void at(const char* place, std::int64_t stage, std::int64_t detail = 0);

  /// Reports an error after which the ranks are out of step, and ends this one.
  [[noreturn]] static void give_up(const std::string& error);

 private:
  void watch(const Options& options, clockid_t rank_clock);

  std::atomic<bool> is_over_ = false;
  std::thread thread_;
};

/// How a job ended.
struct Ending {
  enum class Kind { crash, error, hang };

  Kind kind = Kind::crash;
  int signal = 0;  ///< Of a crash. It is 0 if the rank called exit().
  /// The rank that is most likely at fault, and what it, or else a rank that waited for it, last gave at().
  int rank = 0;
  std::string place{};
  std::int64_t stage = 0;
  std::int64_t detail = 0;
  /// Such as "rank 2 hangs in MPI_Send, asleep; ranks 0-1, 3 wait in MPI_Recv".
  std::string sentence{};
};

class LastWords {
 public:
  /// Ignores a message that is not a watchdog's.
  void hear(const ChildMessage& message);

  /// Nothing if no watchdog saw the end, as after SIGKILL. A hang is blamed on the ranks that say nothing,
  /// or else on those at the earliest stage; and among these, on any that sleep while the others poll.
  std::optional<Ending> ending(int ranks) const;
  /// Before another job.
  void forget();

 private:
  struct Stall {
    Ending where;
    bool is_asleep = false;
  };

  std::optional<Ending> first_;
  std::map<int, Stall> stalls_;
};

/// Such as "rank 3" or "ranks 0-2, 5". `ranks` must be in order.
std::string name_ranks(const std::vector<int>& ranks);

}  // namespace wavebench::mpi
