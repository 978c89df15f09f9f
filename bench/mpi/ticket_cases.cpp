// Counters and locks. Both hand out tickets: a lock by guarding a plain read and write of an integer.
#include <mutex>

#include "bench/mpi/mpi_cases.h"
#include "mpi/checks/tickets.h"
#include "mpi/counter.h"
#include "mpi/mutex.h"
#include "mpi/remote_integer.h"

namespace wavebench {
namespace {

using mpi::Communicator;

enum class Takers {
  root,         ///< No message is needed.
  last,         ///< Alone, while the root waits inside MPI.
  all,          ///< As fast as each can.
  all_but_root  ///< The root computes, and calls MPI only now and then.
};

// How long a busy root computes between two calls.
constexpr std::chrono::microseconds busy_spell(100);

/// An iteration is one ticket, whichever rank gets it. All of a round's tickets are checked together.
class TicketMeasurement : public RankMeasurement {
 protected:
  TicketMeasurement(const Communicator& ranks, Takers takers, std::string item)
      : RankMeasurement(ranks), takers_(takers), item_(std::move(item)) {}

  /// The next ticket, after adding `increment`.
  virtual std::int64_t take(std::int64_t increment) = 0;

 private:
  bool takes(int rank) const {
    if (takers_ == Takers::root) return rank == 0;
    if (takers_ == Takers::last) return rank == world().size() - 1;
    return takers_ == Takers::all || rank != 0;
  }

  int takers() const {
    if (takers_ == Takers::all) return world().size();
    return takers_ == Takers::all_but_root ? world().size() - 1 : 1;
  }

  void begin_round() override {
    tickets_.clear();
    round_start_ = next_;
  }

  // Each taker stops at the first ticket that is among the run's last, so together they take `total`. That is
  // more than was asked for only if there are more takers than iterations.
  std::optional<double> run_rank(std::int64_t iterations) override {
    const std::int64_t total = std::max<std::int64_t>(iterations, takers());
    const std::int64_t first_of_last = (next_ += total) - takers();
    std::optional<double> seconds;
    if (takes(world().rank())) {
      seconds = time_calls(1, [&] { take_until(first_of_last, total); });
      *seconds *= static_cast<double>(iterations) / static_cast<double>(total);
    } else if (takers_ == Takers::all_but_root) {
      compute_until_all_taken();
    }
    world().barrier();
    return seconds;
  }

  // The limit ends the run even if a faulty counter never gets there.
  void take_until(std::int64_t ticket, std::int64_t limit) {
    while (limit-- > 0 && tickets_.emplace_back(take(1)) < ticket) {
    }
  }

  void compute_until_all_taken() {
    using Clock = std::chrono::steady_clock;
    while (take(0) < next_) {
      for (const Clock::time_point end = Clock::now() + busy_spell; Clock::now() < end;) {
      }
      world().poll();
    }
  }

  Findings check_ranks() override {
    const std::int64_t taken = require_gapless(world(), tickets_, round_start_);
    world().agree([&] {
      if (round_start_ + taken != next_) throw WrongResult("the ranks took other tickets than were due");
    });
    Findings findings{.items = 1, .labels = {{"item", item_}}};
    if (takers_ == Takers::all || takers() > 1) findings.counters["fairness"] = fairness();
    return findings;
  }

  double fairness() const {
    std::vector<double> counts = world().allgather(static_cast<double>(tickets_.size()));
    if (!takes(0)) counts.erase(counts.begin());
    return std::ranges::min(counts) / std::ranges::max(counts);
  }

  Takers takers_;
  std::string item_;
  std::int64_t next_ = 0;
  std::int64_t round_start_ = 0;
  std::vector<std::int64_t> tickets_;
};

class CounterMeasurement final : public TicketMeasurement {
 public:
  CounterMeasurement(const Communicator& ranks, mpi::CounterKind kind, Takers takers)
      : TicketMeasurement(ranks, takers, "ticket"), counter_(ranks, kind) {}

 private:
  std::int64_t take(std::int64_t increment) override { return counter_.next(increment); }

  mpi::Counter counter_;
};

// The integer is on the last rank, since the lock's own state is on the first: no rank has both at hand.
class LockMeasurement final : public TicketMeasurement {
 public:
  LockMeasurement(const Communicator& ranks, mpi::MutexKind kind)
      : TicketMeasurement(ranks, Takers::all, "lock"),
        mutex_(ranks, kind),
        guarded_(ranks, ranks.size() - 1) {}

 private:
  std::int64_t take(std::int64_t increment) override {
    const std::lock_guard lock(mutex_);
    const std::int64_t value = guarded_.load();
    guarded_.store(value + increment);
    return value;
  }

  mpi::Mutex mutex_;
  mpi::RemoteInteger guarded_;
};

}  // namespace

void add_counter_cases(RankCases& cases) {
  constexpr std::pair<const char*, Takers> situations[] = {{"local", Takers::root},
                                                           {"alone", Takers::last},
                                                           {"contended", Takers::all},
                                                           {"busy-root", Takers::all_but_root}};
  for (const mpi::CounterKind kind : {mpi::CounterKind::atomic, mpi::CounterKind::tree}) {
    const bool is_atomic = kind == mpi::CounterKind::atomic;
    for (const auto& situation : situations) {
      const Takers takers = situation.second;
      const bool quick = takers == Takers::all || (is_atomic && takers != Takers::root);
      const int least_ranks = takers == Takers::last || takers == Takers::all_but_root ? 2 : 1;
      cases.add((is_atomic ? "counter/atomic/" : "counter/tree/") + std::string(situation.first),
                {.quick = quick, .least_ranks = least_ranks}, [=](const Communicator& world) {
                  return std::make_unique<CounterMeasurement>(world, kind, takers);
                });
    }
  }
}

void add_lock_cases(RankCases& cases) {
  for (const mpi::MutexKind kind : {mpi::MutexKind::classic, mpi::MutexKind::mcs}) {
    cases.add(kind == mpi::MutexKind::mcs ? "lock/mcs" : "lock/classic", {.quick = true},
              [=](const Communicator& world) { return std::make_unique<LockMeasurement>(world, kind); });
  }
}

}  // namespace wavebench
