// What lies under the typed classes of this folder, in bytes. It is not for use outside mpi/. There are two
// implementations: native/, on an MPI library, and solo_transport.cpp, for one rank without it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wavebench::mpi {

enum class Reduce { sum, min, max };

enum class CounterKind {
  atomic,  ///< One MPI_Fetch_and_op.
  tree     ///< A tree of partial sums, which needs only MPI-2.
};

namespace detail {

using Bytes = std::span<std::byte>;
using ConstBytes = std::span<const std::byte>;
using Sizes = std::span<const std::int64_t>;

enum class Number { i32, i64, u32, u64, f32, f64 };

/// Memory that all ranks of a node see.
class Segment {
 public:
  virtual ~Segment() = default;
  virtual std::byte* data() = 0;
  /// Collective. Every rank's accesses before it come before any rank's after it.
  virtual void synchronise() = 0;
};

class Tally {
 public:
  virtual ~Tally() = default;
  /// Starts an addition. finish() returns the value before it.
  virtual void start(std::int64_t increment) = 0;
  virtual std::int64_t finish() = 0;
};

class Lock {
 public:
  virtual ~Lock() = default;
  virtual void acquire() = 0;
  virtual void release() = 0;
};

/// An integer that is read and written plainly, by MPI_Get and MPI_Put.
class Cell {
 public:
  virtual ~Cell() = default;
  virtual std::int64_t load() = 0;
  virtual void store(std::int64_t value) = 0;
};

class File {
 public:
  virtual ~File() = default;
  virtual void write_at(std::int64_t offset, ConstBytes bytes) = 0;
  /// Collective. Every rank's writes have reached the file system when it returns.
  virtual void close() = 0;
};

/// Which side of an intercommunicator a rank is on, if it is on one.
enum class Side { none, parent, worker };

struct Membership {
  int rank = 0;
  int size = 1;
  int peers = 1;  ///< The size of the other side, or of the only one.
  Side side = Side::none;
  bool oversubscribed = false;
};

class Transport {
 public:
  virtual ~Transport() = default;
  virtual Membership membership() const = 0;

  virtual void barrier() = 0;
  /// A barrier that sleeps, for ranks that may wait long.
  virtual void rest_at_barrier() = 0;
  virtual void broadcast(Bytes bytes, int root) = 0;
  /// `part` bytes from each peer.
  virtual void allgather(ConstBytes mine, std::byte* all, std::size_t part) = 0;
  virtual void allreduce(ConstBytes mine, std::byte* result, Number number, Reduce operation) = 0;
  virtual void gather(const std::byte* mine, std::byte* all, std::size_t part, int root) = 0;
  virtual void scatter(const std::byte* all, std::byte* mine, std::size_t part, int root) = 0;
  /// Only the root has `sizes`, or `counts` of `item` bytes.
  virtual void gatherv(ConstBytes mine, std::byte* all, Sizes sizes, int root) = 0;
  virtual void scatterv(const std::byte* all, Sizes counts, std::int64_t item, Bytes mine, int root) = 0;
  virtual void send(ConstBytes bytes, int to, int tag) = 0;
  /// `make_room` is given the message's size, and says where it goes.
  virtual void receive(const std::function<std::byte*(std::size_t)>& make_room, int from, int tag) = 0;
  virtual void poll() = 0;
  /// Whether another thread may call poll() while this one makes no call.
  virtual bool allows_polling_thread() const = 0;

  virtual std::shared_ptr<Transport> split(int colour) = 0;
  virtual std::shared_ptr<Transport> split_by_node() = 0;
  /// Joins rank 0 to the others. `own` is this rank's side, from split().
  virtual std::shared_ptr<Transport> link(Transport& own) = 0;
  virtual std::shared_ptr<Transport> spawn(const std::vector<std::string>& command, int workers) = 0;
  /// The link to the process that spawned this job, or null.
  virtual std::shared_ptr<Transport> parent() = 0;
  virtual void disconnect() = 0;

  /// For the ranks of one node. Rank 0 provides the memory.
  virtual std::unique_ptr<Segment> share(std::int64_t bytes) = 0;
  /// Starts at 0, and lives on rank 0.
  virtual std::unique_ptr<Tally> tally(CounterKind kind) = 0;
  virtual std::unique_ptr<Lock> queue_lock() = 0;
  virtual std::unique_ptr<Cell> cell(int owner) = 0;
  /// Opens a file that exists, for writing.
  virtual std::unique_ptr<File> open(const std::string& path) = 0;
};

/// One rank, without MPI.
std::shared_ptr<Transport> solo_transport();

/// Starts MPI and returns the world. A build without MPI returns solo_transport().
std::shared_ptr<Transport> start_library();
void stop_library();
/// Starts MPI, gives `visit` the size of the world, and stops MPI, with no message between the ranks.
void visit_library(void (*visit)(int ranks));
/// Whether this process was spawned, or has spawned workers, and has not disconnected.
bool has_spawn_links();
/// How many processes the launcher has room for in all, if it says.
std::optional<int> universe_size();
[[noreturn]] void abort_library(int status);

}  // namespace detail
}  // namespace wavebench::mpi
