// A collective with its data and its check, for both kinds of communicator. `validate` runs each once, and
// bench_mpi times them.
#pragma once

#include <array>
#include <string_view>

#include "mpi/checks/pattern.h"
#include "mpi/communicator.h"

namespace wavebench::mpi {

enum class Operation {
  barrier,
  broadcast,
  broadcast_unsized,
  allgather,
  sum,
  min,
  max,
  gather,
  gather_equal,
  gatherv,
  scatter,
  scatterv,
  ping_pong
};

struct NamedOperation {
  Operation operation;
  std::string_view name;
};

inline constexpr auto all_operations = std::to_array<NamedOperation>({
    {Operation::barrier, "barrier"},
    {Operation::broadcast, "broadcast"},
    {Operation::broadcast_unsized, "broadcast/unsized"},
    {Operation::allgather, "allgather"},
    {Operation::sum, "allreduce/sum"},
    {Operation::min, "allreduce/min"},
    {Operation::max, "allreduce/max"},
    {Operation::gather, "gather"},
    {Operation::gather_equal, "gather-equal"},
    {Operation::gatherv, "gatherv"},
    {Operation::scatter, "scatter"},
    {Operation::scatterv, "scatterv"},
    {Operation::ping_pong, "ping-pong"},
});

/// A rank's part is `count` 64-bit integers. In gatherv and scatterv, every third rank's part is empty.
/// Ping-pong is a round trip between the root and its last peer.
class CollectiveTrial {
 public:
  /// Every rank must give the same seed.
  CollectiveTrial(Communicator ranks, Operation operation, std::size_t count, std::uint32_t seed = 0);

  /// Changes what is sent, and poisons what is received.
  void arm();
  /// Collective.
  void run();
  /// Throws Error unless this rank received the right data, and still has what it sent. It makes no MPI call.
  void check_data() const;
  /// The same, but for a barrier it is collective, and sees that the root is held back by a late rank.
  void check() const;

  /// For running the operation by other means.
  std::vector<std::int64_t>& mine() { return mine_; }
  Parts<std::int64_t>& all() { return all_; }

 private:
  bool sends_mine() const;
  bool is_far_end() const;
  /// What sets a rank's pattern apart. A worker group's parent is -1.
  int own_id() const;
  int peer_id(int peer) const;
  int root_id() const { return ranks_.is_link() ? -1 : 0; }
  std::size_t count_of(int id) const;
  Pattern own_pattern() const;
  void bounce();
  void check_received() const;
  void check_barrier() const;
  void check_parts() const;
  void check_reduction() const;

  Communicator ranks_;
  Operation operation_;
  std::size_t count_;
  std::int64_t round_;
  std::vector<std::int64_t> mine_;
  Parts<std::int64_t> all_;
};

}  // namespace wavebench::mpi
