// A transfer is a few raw MPI calls, with a statement of what they must deliver. One measurement times and
// checks them all.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "bench/mpi/payload.h"
#include "bench/mpi/rank_measurement.h"
#include "core/engine.h"

namespace wavebench {

/// What one rank does in one iteration.
struct Transfer {
  /// The arguments of its calls.
  struct Site {
    MPI_Comm ranks = MPI_COMM_NULL;
    std::byte* sent = nullptr;
    std::int64_t shift = 0;  ///< Of `sent` within its buffer, which is the same on every rank.
    std::byte* received = nullptr;
    MPI_Win window = MPI_WIN_NULL;
    MPI_Request* request = nullptr;  ///< If set, a collective is only started.
  };
  /// The buffer that this rank offers in a window. If any rank has a window, all have.
  enum class Exposed { no_window, nothing, sent, received };

  std::function<void(const Site&)> call = [](const Site&) {};
  std::int64_t sent_bytes = 0;
  std::vector<Payload::Part> received{};  ///< End to end, from the start of the buffer.
  Exposed exposed = Exposed::no_window;
  bool adds = false;

  /// If only one rank of a pair holds the clock, the other's number. It goes first, and is then kept waiting.
  std::optional<int> partner{};
  bool is_timed = true;
  double share_of_time = 1;  ///< That is reported.

  // These four are the same on every rank.
  int burst = 1;         ///< The messages of one call, which start at successive lines of the send buffer.
  double bytes = 0;      ///< For `bytes_per_second`.
  double bus_bytes = 0;  ///< For `bus_bytes_per_second`.
  double messages = 0;   ///< For `items_per_second`.
};

/// How a case makes its transfer.
struct TransferPlan {
  /// The ranks that take part: all, the first and the last, or all but an odd one.
  enum class Members { all, ends, pairs };
  /// For a rank of the members.
  struct Seat {
    int rank = 0;
    int ranks = 0;
    std::int64_t bytes = 0;  ///< From the case's name.
    Element element = Element::byte;
  };

  std::function<Transfer(const Seat&)> make{};
  Members members = Members::all;
  Element element = Element::byte;
  /// Whether the collective is nonblocking, and is made a second time with computing before its wait.
  bool overlaps = false;
  /// If set, the buffers are in this device's memory.
  std::optional<Device> device{};
};

std::unique_ptr<Measurement> measure_transfer(const mpi::Communicator& world, const TransferPlan& plan,
                                              std::int64_t bytes);

}  // namespace wavebench
