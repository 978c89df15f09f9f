#include "mpi/checks/library_checks.h"

#include <mutex>

#include "mpi/checks/collective_trial.h"
#include "mpi/checks/pattern.h"
#include "mpi/checks/tickets.h"
#include "mpi/counter.h"
#include "mpi/mutex.h"
#include "mpi/remote_integer.h"
#include "mpi/shared_array.h"
#include "mpi/worker_group.h"

namespace wavebench::mpi {
namespace {

// Libraries change their protocol and their algorithm with the size: one value, a few KiB, and past 256 KiB.
constexpr std::size_t tried_counts[] = {1, 1001, 40003};

/// With more ranks than cores, each one-sided operation may cost a time slice.
int turns(const Communicator& world) { return world.is_oversubscribed() ? 3 : 50; }

void check_collective(const Communicator& world, const Communicator& ranks, Operation operation) {
  if (operation == Operation::ping_pong && world.size() < 2) throw Unavailable("it needs at least 2 ranks");
  for (const std::size_t count : tried_counts) {
    CollectiveTrial trial(ranks, operation, count);
    trial.run();
    world.agree([&] { trial.check(); });
  }
}

void check_group_collective(const Communicator& world, Operation operation) {
  std::visit([&](const GroupMember& member) { check_collective(world, member.link(), operation); },
             split_into_group(world));
}

void check_shared_array(const Communicator& world) {
  constexpr std::size_t count = 5003;
  SharedArray<std::int64_t> array(world, count);
  array.publish([](std::span<std::int64_t> values) { Pattern(0, 1).fill(values); });
  world.agree([&] { require_values(array.values(), count, Pattern(0, 1)); });
  std::vector<std::int64_t> source(count);
  Pattern(world.rank(), 2).fill(source);
  array.broadcast(source);
  world.agree([&] { require_values(array.values(), count, Pattern(0, 2)); });
}

void check_counter(const Communicator& world, CounterKind kind) {
  constexpr std::int64_t initial = std::int64_t{1} << 40;
  Counter counter(world, kind, initial);
  std::vector<std::int64_t> tickets(static_cast<std::size_t>(turns(world)));
  for (std::int64_t& ticket : tickets) ticket = counter.next();
  require_gapless(world, tickets, initial);
}

void check_mutex(const Communicator& world, MutexKind kind) {
  Mutex mutex(world, kind);
  RemoteInteger guarded(world, world.size() - 1);
  std::vector<std::int64_t> seen(static_cast<std::size_t>(turns(world)));
  for (std::int64_t& value : seen) {
    const std::lock_guard lock(mutex);
    value = guarded.load();
    guarded.store(value + 1);
  }
  require_gapless(world, seen, 0);
}

}  // namespace

std::vector<LibraryCheck> library_checks() {
  using World = const Communicator&;
  std::vector<LibraryCheck> checks;
  for (const NamedOperation& item : all_operations) {
    const std::string name = "mpi/" + std::string(item.name);
    checks.push_back({name, [item](World world) { check_collective(world, world, item.operation); }});
    checks.push_back(
        {name + "/inter", [item](World world) { check_group_collective(world, item.operation); }});
  }
  checks.push_back({"mpi/shared-array", check_shared_array});
  checks.push_back({"mpi/counter/atomic", [](World world) { check_counter(world, CounterKind::atomic); }});
  checks.push_back({"mpi/counter/tree", [](World world) { check_counter(world, CounterKind::tree); }});
  checks.push_back({"mpi/lock/classic", [](World world) { check_mutex(world, MutexKind::classic); }});
  checks.push_back({"mpi/lock/mcs", [](World world) { check_mutex(world, MutexKind::mcs); }});
  return checks;
}

}  // namespace wavebench::mpi
