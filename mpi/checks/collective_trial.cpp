#include "mpi/checks/collective_trial.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace wavebench::mpi {
namespace {

using enum Operation;

bool is_among(Operation operation, std::initializer_list<Operation> list) {
  return std::ranges::find(list, operation) != list.end();
}

Reduce reduction(Operation operation) {
  if (operation == sum) return Reduce::sum;
  return operation == min ? Reduce::min : Reduce::max;
}

}  // namespace

CollectiveTrial::CollectiveTrial(Communicator ranks, Operation operation, std::size_t count,
                                 std::uint32_t seed)
    : ranks_(std::move(ranks)), operation_(operation), count_(count), round_(Pattern::first_round(seed)) {
  arm();
}

int CollectiveTrial::own_id() const { return ranks_.is_root() ? root_id() : ranks_.rank(); }

int CollectiveTrial::peer_id(int peer) const { return ranks_.is_link() && !ranks_.is_root() ? -1 : peer; }

bool CollectiveTrial::is_far_end() const { return !ranks_.is_root() && ranks_.rank() == ranks_.size() - 1; }

std::size_t CollectiveTrial::count_of(int id) const {
  const bool is_rooted = is_among(operation_, {gather, gather_equal, gatherv, scatter, scatterv});
  const bool is_empty = (id < 0 && is_rooted) || (id % 3 == 2 && is_among(operation_, {gatherv, scatterv}));
  return is_empty ? 0 : count_;
}

bool CollectiveTrial::sends_mine() const {
  if (is_among(operation_, {broadcast, broadcast_unsized, ping_pong})) return ranks_.is_root();
  return !is_among(operation_, {scatter, scatterv});
}

Pattern CollectiveTrial::own_pattern() const { return {operation_ == gather_equal ? 0 : own_id(), round_}; }

void CollectiveTrial::arm() {
  ++round_;
  mine_.assign(count_of(own_id()), Pattern::poison);
  if (sends_mine()) own_pattern().fill(mine_);
  // A receiver that need not know the length is given a wrong one.
  if (!sends_mine() && is_among(operation_, {broadcast_unsized, scatterv})) mine_.push_back(Pattern::poison);

  all_.counts.clear();
  all_.values.clear();
  if (is_among(operation_, {sum, min, max, ping_pong})) all_.values.assign(count_, Pattern::poison);
  const bool has_parts = ranks_.is_root() && is_among(operation_, {gather, gatherv, scatter, scatterv});
  for (int peer = 0; (has_parts || operation_ == allgather) && peer < ranks_.peers(); ++peer) {
    const std::size_t count = count_of(peer_id(peer));
    all_.counts.push_back(operation_ == gatherv ? -1 : static_cast<std::int64_t>(count));
    all_.values.insert(all_.values.end(), count, Pattern::poison);
    if (!sends_mine()) Pattern(peer, round_).fill(std::span(all_.values).last(count));
  }
}

void CollectiveTrial::run() {
  switch (operation_) {
    case barrier:
      return ranks_.barrier();
    case broadcast:
      return ranks_.broadcast(std::span(mine_));
    case broadcast_unsized:
      return ranks_.broadcast(mine_);
    case allgather:
      return ranks_.allgather(mine_, all_.values);
    case sum:
    case min:
    case max:
      return ranks_.allreduce(mine_, all_.values, reduction(operation_));
    case gather:
      return ranks_.gather(mine_, all_.values);
    case gather_equal:
      all_.values = ranks_.gather_equal(mine_);
      return;
    case gatherv:
      return ranks_.gatherv(mine_, all_);
    case scatter:
      return ranks_.scatter(all_.values, mine_);
    case scatterv:
      return ranks_.scatterv(all_, mine_);
    case ping_pong:
      return bounce();
  }
}

void CollectiveTrial::bounce() {
  if (ranks_.is_root()) {
    const int far_end = ranks_.peers() - 1;
    if (far_end == 0 && !ranks_.is_link()) throw Unavailable("ping-pong needs at least 2 ranks");
    ranks_.send(mine_, far_end);
    ranks_.receive(all_.values, far_end);
  } else if (is_far_end()) {
    ranks_.receive(mine_, 0);
    ranks_.send(mine_, 0);
  }
}

void CollectiveTrial::check() const { return operation_ == barrier ? check_barrier() : check_data(); }

void CollectiveTrial::check_data() const {
  check_received();
  try {
    if (sends_mine()) require_values(mine_, count_of(own_id()), own_pattern());
    if (ranks_.is_root() && is_among(operation_, {scatter, scatterv})) check_parts();
  } catch (const Error& error) {
    throw Error(std::string("the input was modified: the send buffer has ") + error.what());
  }
}

void CollectiveTrial::check_received() const {
  const bool is_root = ranks_.is_root();
  if (is_among(operation_, {sum, min, max})) return check_reduction();
  if (operation_ == allgather || (is_root && is_among(operation_, {gather, gatherv}))) return check_parts();
  if (!is_root && is_among(operation_, {broadcast, broadcast_unsized}))
    require_values(mine_, count_, Pattern(root_id(), round_));
  if (is_among(operation_, {scatter, scatterv}))
    require_values(mine_, count_of(own_id()), Pattern(own_id(), round_));
  if (is_root && operation_ == gather_equal) require_values(all_.values, count_, Pattern(0, round_));
  if (is_root && operation_ == ping_pong) require_values(all_.values, count_, Pattern(root_id(), round_));
}

// The far end cannot enter until the delay has passed since the root's message, however the ranks are
// scheduled.
void CollectiveTrial::check_barrier() const {
  constexpr std::chrono::milliseconds delay(2);
  const bool times_it = ranks_.is_root() && (ranks_.is_link() || ranks_.size() > 1);
  const auto start = std::chrono::steady_clock::now();
  std::string signal = "go";
  if (times_it) ranks_.send(signal, ranks_.peers() - 1);
  if (is_far_end()) {
    ranks_.receive(signal, 0);
    std::this_thread::sleep_for(delay);
  }
  ranks_.barrier();
  if (times_it && std::chrono::steady_clock::now() - start < delay / 2) {
    throw Error("the root left a barrier before the last rank had entered it");
  }
}

void CollectiveTrial::check_parts() const {
  const auto peers = static_cast<std::size_t>(ranks_.peers());
  require_values(all_.counts, peers, [&](std::size_t peer) {
    return static_cast<std::int64_t>(count_of(peer_id(static_cast<int>(peer))));
  });
  std::span<const std::int64_t> rest = all_.values;
  for (int peer = 0; peer < ranks_.peers(); ++peer) {
    const std::size_t count = count_of(peer_id(peer));
    const std::size_t taken = peer + 1 == ranks_.peers() ? rest.size() : std::min(count, rest.size());
    require_values(rest.first(taken), count, Pattern(peer_id(peer), round_));
    rest = rest.subspan(taken);
  }
}

void CollectiveTrial::check_reduction() const {
  std::vector<Pattern> others;
  for (int peer = 1; peer < ranks_.peers(); ++peer) others.emplace_back(peer_id(peer), round_);
  const Pattern first(peer_id(0), round_);
  require_values(all_.values, count_, [&](std::size_t place) {
    std::int64_t result = first(place);
    for (const Pattern& other : others) {
      if (operation_ == sum) result += other(place);
      if (operation_ == min) result = std::min(result, other(place));
      if (operation_ == max) result = std::max(result, other(place));
    }
    return result;
  });
}

}  // namespace wavebench::mpi
