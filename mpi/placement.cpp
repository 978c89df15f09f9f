#include "mpi/placement.h"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <fstream>
#include <iterator>
#include <map>
#include <string_view>
#include <thread>

#include "mpi/job_record.h"

namespace wavebench::mpi {
namespace {

struct Seat {
  std::size_t host = 0;
  cpu_set_t cpus{};
};

using HostName = std::array<char, HOST_NAME_MAX + 1>;

HostName own_host() {
  HostName name{};
  gethostname(name.data(), name.size());
  return name;
}

Seat own_seat() {
  Seat seat{.host = std::hash<std::string_view>()(own_host().data())};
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
  cpu_set_t set{};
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
  return {count, CPU_COUNT(&cpus) > 0 ? CPU_COUNT(&cpus) : omp_get_num_procs(), cpus};
}

/// As the launcher gave it, without what MPI_Init has added since. Each entry ends in a zero byte.
std::string launched_tuning() {
  std::ifstream file("/proc/self/environ");
  std::string entries;
  for (const auto& [name, value] : tuning_variables(std::string(std::istreambuf_iterator<char>(file), {})))
    entries.append(name).append("=").append(value).push_back('\0');
  return entries;
}

std::vector<int> processors_in(const cpu_set_t& cpus) {
  std::vector<int> ids;
  for (int id = 0, left = CPU_COUNT(&cpus); left > 0; ++id) {
    if (!CPU_ISSET(static_cast<std::size_t>(id), &cpus)) continue;
    ids.push_back(id);
    --left;
  }
  return ids;
}

}  // namespace

// Unless the ranks are tuned differently, this makes only the calls that starting a job has made already. So
// a library with a fault in another call still gets to the case that shows it.
JobRecord record_job(const Communicator& ranks) {
  struct Card {
    HostName host{};
    cpu_set_t cpus{};
    std::size_t tuning = 0;
  };
  const std::string own = launched_tuning();
  const std::size_t digest = std::hash<std::string>()(own);
  const std::vector<Card> cards = ranks.allgather(Card{own_host(), own_seat().cpus, digest});
  const bool is_first = std::ranges::find(cards, digest, &Card::tuning) - cards.begin() == ranks.rank();
  Parts<char> sent{{own.begin(), own.end()}, {std::ssize(own)}};
  if (ranks.allreduce(digest == cards.front().tuning ? 0 : 1, Reduce::max) != 0)
    ranks.gatherv(is_first ? own : "", sent);
  if (!ranks.is_root()) return {};

  std::vector<RankSeat> seats;
  std::vector<Variables> tunings;
  std::map<std::size_t, std::size_t> sets;
  std::string_view rest(sent.values.data(), sent.values.size());
  for (const Card& card : cards) {
    const auto size =
        seats.size() < sent.counts.size() ? static_cast<std::size_t>(sent.counts[seats.size()]) : 0;
    const auto [set, is_new] = sets.try_emplace(card.tuning, tunings.size());
    if (is_new) tunings.push_back(tuning_variables(rest.substr(0, size)));
    rest.remove_prefix(std::min(size, rest.size()));
    seats.push_back(
        {{card.host.begin(), std::ranges::find(card.host, '\0')}, processors_in(card.cpus), set->second});
  }
  return summarise_job(seats, tunings);
}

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

std::vector<int> processors_of_host(const Communicator& ranks) { return processors_in(occupancy(ranks).set); }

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
