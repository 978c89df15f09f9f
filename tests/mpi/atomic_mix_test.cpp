// Watches the counters and locks through MPI's profiling interface. By the default of accumulate_ops, a
// library need not make two different operations on one word atomic, though most do, so no stress test shows
// a mix.
#include <mpi.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "mpi/counter.h"
#include "mpi/mutex.h"
#include "tests/mpi/job_tests.h"

namespace wavebench::mpi {
namespace {

struct AtomicAccess {
  int target = 0;
  MPI_Aint place = 0;
  MPI_Fint operation = 0;  ///< That of MPI_OP_NULL stands for compare-and-swap.
};

std::function<void(const AtomicAccess&)> atomic_watcher;
std::function<void()> after_next_flush;

int watched_atomic(int code, int target, MPI_Aint place, MPI_Op operation) {
  if (atomic_watcher && operation != MPI_NO_OP) atomic_watcher({target, place, MPI_Op_c2f(operation)});
  return code;
}

/// The most different operations that any word met from all ranks, while each ran `step` a few times.
std::size_t most_operations_on_a_word(const std::function<void()>& step) {
  std::vector<AtomicAccess> own;
  atomic_watcher = [&](const AtomicAccess& access) { own.push_back(access); };
  for (int round = 0; round < 3; ++round) step();
  atomic_watcher = nullptr;
  Parts<AtomicAccess> all;
  world().gatherv(own, all);
  std::map<std::pair<int, MPI_Aint>, std::set<MPI_Fint>> words;
  for (const AtomicAccess& access : all.values) words[{access.target, access.place}].insert(access.operation);
  std::size_t most = 0;
  for (const auto& [word, operations] : words) most = std::max(most, operations.size());
  return world().broadcast(most);
}

TEST(Atomics, NoCounterOrLockMixesOperationsOnAWord) {
  if (world().size() == 1) GTEST_SKIP() << "it needs at least 2 ranks";
  for (const CounterKind kind : {CounterKind::atomic, CounterKind::tree}) {
    Counter counter(world(), kind);
    EXPECT_EQ(most_operations_on_a_word([&] { counter.next(); }), 1U);
  }
  for (const MutexKind kind : {MutexKind::classic, MutexKind::mcs}) {
    Mutex mutex(world(), kind);
    EXPECT_EQ(most_operations_on_a_word([&] { const std::lock_guard lock(mutex); }), 1U);
  }
}

TEST(Atomics, TheQueueLockServesRanksInTheOrderOfTheirArrival) {
  if (world().size() == 1) GTEST_SKIP() << "it needs at least 2 ranks";
  Mutex mutex(world());
  Counter entries(world());
  std::vector<char> word{0};
  const int next = (world().rank() + world().size() - 1) % world().size();
  // Rank 0 holds the lock while the others join the queue from the last down. Each tells the next when it
  // has.
  for (int round = 0; round < 3; ++round) {
    const auto await_turn = [&] { world().receive(word, (world().rank() + 1) % world().size()); };
    if (!world().is_root()) await_turn();
    after_next_flush = [&] { world().send(word, next); };
    mutex.lock();
    if (world().is_root()) await_turn();
    EXPECT_EQ(entries.next(), round * world().size() + (world().size() - world().rank()) % world().size());
    mutex.unlock();
    world().barrier();
  }
}

}  // namespace
}  // namespace wavebench::mpi

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI library has its own names.
extern "C" {

using wavebench::mpi::watched_atomic;

int MPI_Fetch_and_op(const void* operand, void* result, MPI_Datatype type, int target, MPI_Aint place,
                     MPI_Op operation, MPI_Win window) {
  return watched_atomic(PMPI_Fetch_and_op(operand, result, type, target, place, operation, window), target,
                        place, operation);
}

int MPI_Compare_and_swap(const void* value, const void* expected, void* result, MPI_Datatype type, int target,
                         MPI_Aint place, MPI_Win window) {
  return watched_atomic(PMPI_Compare_and_swap(value, expected, result, type, target, place, window), target,
                        place, MPI_OP_NULL);
}

int MPI_Accumulate(const void* data, int count, MPI_Datatype type, int target, MPI_Aint place,
                   int target_count, MPI_Datatype target_type, MPI_Op operation, MPI_Win window) {
  return watched_atomic(
      PMPI_Accumulate(data, count, type, target, place, target_count, target_type, operation, window), target,
      place, operation);
}

int MPI_Win_flush(int target, MPI_Win window) {
  const int code = PMPI_Win_flush(target, window);
  if (const auto step = std::exchange(wavebench::mpi::after_next_flush, nullptr)) step();
  return code;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
