#pragma once

#include <optional>

#include "mpi/counter.h"
#include "mpi/polling_thread.h"

namespace wavebench::mpi {

enum class Schedule {
  dynamic,     ///< A rank that is free takes the next ticket from a counter.
  round_robin  ///< Static: rank r takes r, r + size, r + 2 size and so on.
};

/// Hands out numbered pieces of work, each to one rank. Making and destroying it are collective.
class TileDealer {
 public:
  TileDealer(Communicator ranks, Schedule schedule);

  /// Collective. Calls `work` for this rank's share of 0..count-1, in rising order. An error in it stops the
  /// dealing, and every rank throws it.
  void deal(std::int64_t count, const std::function<void(std::int64_t)>& work);

  /// For `work` to wrap round whatever takes long and makes no MPI call, so that the counter still answers.
  void while_serving(const std::function<void()>& step);

 private:
  void take_tickets(std::int64_t count, const std::function<void(std::int64_t)>& work);

  Communicator ranks_;
  std::optional<Counter> counter_;
  std::optional<PollingThread> server_;
  std::int64_t start_ = 0;  // The counter's value when this deal began.
  std::int64_t added_ = 0;  // By this rank, in this deal.
};

}  // namespace wavebench::mpi
