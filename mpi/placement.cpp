#include "mpi/placement.h"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>
#include <thread>

namespace wavebench::mpi {
namespace {

struct Seat {
  std::size_t host = 0;
  cpu_set_t cpus{};
};

Seat own_seat() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  Seat seat{.host = std::hash<std::string_view>()(name.data())};
  sched_getaffinity(0, sizeof(seat.cpus), &seat.cpus);
  // Under OMP_PROC_BIND this thread is confined to one place, and the process has them all.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(static_cast<std::size_t>(omp_get_place_num_procs(place)));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) CPU_SET(static_cast<std::size_t>(id), &seat.cpus);
  }
  return seat;
}

struct Occupancy {
  int ranks = 0;
  int cpus = 0;
};

/// Of this rank's host.
Occupancy occupancy(const Communicator& ranks) {
  const Seat mine = own_seat();
  cpu_set_t cpus{};
  int count = 0;
  for (const Seat& seat : ranks.allgather(mine)) {
    if (seat.host != mine.host) continue;
    CPU_OR(&cpus, &cpus, &seat.cpus);
    ++count;
  }
  // The set is empty on a machine with more processors than a cpu_set_t holds.
  return {count, CPU_COUNT(&cpus) > 0 ? CPU_COUNT(&cpus) : omp_get_num_procs()};
}

}  // namespace

EngineOptions place_engine(const Communicator& ranks, EngineOptions options) {
  const int share = occupancy(ranks.node()).cpus / ranks.node().size();
  if (options.threads == 0) options.threads = std::clamp(share, 1, omp_get_max_threads());
  options.device_index += ranks.node_rank();
  return options;
}

int count_nodes(const Communicator& ranks) {
  return ranks.allreduce(ranks.node().is_root() ? 1 : 0, Reduce::sum);
}

bool has_crowded_machine(const Communicator& ranks) {
  const Occupancy host = occupancy(ranks);
  return ranks.allreduce(host.ranks - host.cpus, Reduce::max) > 0;
}

bool has_narrowed_affinity() {
  const cpu_set_t own = own_seat().cpus;
  cpu_set_t allowed;
  std::memset(&allowed, 0xff, sizeof(allowed));
  // A thread that asks for every processor gets those of the cpuset.
  std::thread([&allowed] {
    sched_setaffinity(0, sizeof(allowed), &allowed);
    sched_getaffinity(0, sizeof(allowed), &allowed);
  }).join();
  return CPU_COUNT(&own) < CPU_COUNT(&allowed);
}

}  // namespace wavebench::mpi
