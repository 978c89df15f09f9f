// Plain loads and stores through a shared window, between rank 0 and the last rank of its node.
#include <algorithm>
#include <atomic>
#include <thread>

#include "bench/mpi/mpi_cases.h"
#include "core/counter_random.h"

namespace wavebench {
namespace {

using mpi::Communicator;

/// Works in passes, each with new data and its own check. One access is far shorter than a reading of the
/// clock.
class SharedLatency : public RankMeasurement {
 protected:
  /// The cells that a pass may use. They are two cache lines apart, since processors fetch lines in pairs.
  static constexpr std::uint64_t cells = 1024;
  static constexpr std::uint64_t cell_words = 16;

  explicit SharedLatency(const Communicator& job) : RankMeasurement(job) {
    const Communicator& node = job.node();
    const bool has_root = node.allreduce(job.rank(), mpi::Reduce::min) == 0;
    job.on_root([&] {
      if (node.size() < 2) throw Unavailable("needs a second rank on the node of rank 0");
    });
    const bool is_member = has_root && (node.is_root() || node.rank() == node.size() - 1);
    pair_ = job.split(is_member ? 0 : 1);
    if (!is_member) return;
    segment_ = pair_.transport().share(cells * cell_words * sizeof(std::uint64_t));
    words_ = reinterpret_cast<std::uint64_t*>(segment_->data());
  }

  bool leads() const { return world().is_root(); }
  std::atomic_ref<std::uint64_t> cell(std::uint64_t index) const {
    return std::atomic_ref(words_[index * cell_words]);
  }
  void synchronise() { segment_->synchronise(); }
  bool holds_on_both(bool claim) const { return pair_.allreduce(claim ? 1 : 0, mpi::Reduce::min) == 1; }

  /// Makes at most `cells` accesses, and returns rank 0's seconds.
  virtual double pass(std::int64_t accesses, const CounterRandom& random) = 0;

 private:
  std::optional<double> run_rank(std::int64_t iterations) final {
    if (!segment_) return std::nullopt;
    double seconds = 0;
    for (std::int64_t left = iterations; left > 0; left -= std::int64_t{cells})
      seconds +=
          pass(std::min(left, std::int64_t{cells}), CounterRandom(seed(), RandomStream::signal, ++passes_));
    return leads() ? std::optional(seconds) : std::nullopt;
  }
  Findings check_ranks() final { return {}; }

  Communicator pair_;
  std::unique_ptr<mpi::detail::Segment> segment_;
  std::uint64_t* words_ = nullptr;
  std::int64_t passes_ = 0;
};

/// Rank 0 follows a chain through cells that the other rank has just written, so each load misses its cache,
/// and waits for the one before.
class SharedLoads final : public SharedLatency {
 public:
  explicit SharedLoads(const Communicator& job) : SharedLatency(job) {}

 private:
  double pass(std::int64_t accesses, const CounterRandom& random) override {
    // The low bits are the next cell, by a congruential generator whose period is all the cells.
    const auto value_of = [&](std::uint64_t index) {
      return random.bits(static_cast<std::int64_t>(index)) * cells + (index * 421 + 217) % cells;
    };
    const auto follow = [accesses](const auto& load) {
      std::uint64_t digest = 0;
      std::uint64_t value = 0;
      for (std::int64_t step = 0; step < accesses; ++step) digest += value = load(value % cells);
      return digest;
    };
    synchronise();
    for (std::uint64_t index = 0; !leads() && index < cells; ++index)
      cell(index).store(value_of(index), std::memory_order_relaxed);
    synchronise();
    if (!leads()) return 0;
    std::uint64_t digest = 0;
    const double seconds = time_calls(1, [&] {
      digest = follow([this](std::uint64_t index) { return cell(index).load(std::memory_order_relaxed); });
    });
    check_call([&] {
      if (digest != follow(value_of))
        throw WrongResult("wrong data: loads from the shared window saw other values than were stored");
    });
    return seconds;
  }
};

/// Each rank answers the other's store with its own. The time is half of that round trip.
class SharedStores final : public SharedLatency {
 public:
  explicit SharedStores(const Communicator& job) : SharedLatency(job) {}

 private:
  double pass(std::int64_t accesses, const CounterRandom& random) override {
    const std::uint64_t first = random.bits(0);
    const std::uint64_t step = random.bits(1) | 1;
    const auto mine = cell(leads() ? 0 : 1);
    const auto theirs = cell(leads() ? 1 : 0);
    synchronise();
    mine.store(first);
    synchronise();
    bool is_right = theirs.load() == first;
    // A store that cannot arrive would be awaited for ever.
    const bool is_shared = holds_on_both(is_right);
    std::uint64_t value = first;
    const bool yields = world().is_oversubscribed();
    const double seconds = time_calls(is_shared ? accesses : 0, [&] {
      const std::uint64_t before = value;
      value += step;
      if (leads()) mine.store(value, std::memory_order_release);
      std::uint64_t seen = before;
      while ((seen = theirs.load(std::memory_order_acquire)) == before) {
        if (yields) std::this_thread::yield();
      }
      if (!leads()) mine.store(value, std::memory_order_release);
      is_right = is_right && seen == value;
    });
    check_call([&] {
      if (!is_right)
        throw WrongResult("wrong data: a store to the shared window did not reach the other rank");
    });
    return seconds / 2;
  }
};

}  // namespace

void add_shared_latency_cases(RankCases& cases) {
  const RankCases::Shape shape{.quick = true, .least_ranks = 2};
  cases.add("shared/load", shape,
            [](const Communicator& world) { return std::make_unique<SharedLoads>(world); });
  cases.add("shared/store", shape,
            [](const Communicator& world) { return std::make_unique<SharedStores>(world); });
}

}  // namespace wavebench
