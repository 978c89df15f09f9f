// Times and checks the messages between two ranks.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mpi/communicator.h"

namespace wavebench {

/// What one end of a link saw.
struct LinkEnd {
  double latency = 0;   ///< Half of the round trips that it started.
  double incoming = 0;  ///< The bandwidth towards it.
  double seconds = 0;   ///< Spent in those two.
};

/// In a job with more ranks than processors, only one pair may measure at a time. The pair then moves to two
/// of the job's processors, so that every pair is measured on the same two, or takes turns if there is one.
class LinkProbe {
 public:
  /// Collective.
  explicit LinkProbe(const mpi::Communicator& world);
  LinkProbe(const LinkProbe&) = delete;
  LinkProbe& operator=(const LinkProbe&) = delete;

  /// Both ranks call it, with the same `key`, which chooses the data. Throws WrongResult once the exchange
  /// is complete, so that the peer does not wait.
  LinkEnd measure(int peer, std::uint64_t key);

  /// Collective. A barrier at which the ranks of a crowded job hardly ever wake.
  void rest() const;

 private:
  enum Tag : std::uint8_t { more, last };

  void take_seat(bool sends);
  double start_round_trips();
  void echo();
  void stream();
  double time_streams();

  /// These number the messages, whose data follows from their number.
  void send(std::span<const std::uint64_t> words, Tag tag);
  Tag receive(std::span<std::uint64_t> words);
  void send_word(Tag tag);
  Tag receive_word();
  void finish(MPI_Request& request, MPI_Status* status) const;
  std::uint64_t next_first_word() const;
  void check(std::span<const std::uint64_t> words, std::uint64_t first);

  MPI_Comm handle_;
  int rank_;
  std::vector<int> processors_;  // Empty unless the job is crowded.
  std::vector<std::uint64_t> storage_;
  std::span<std::uint64_t> buffer_;

  // Of the current exchange.
  int peer_ = 0;
  std::uint64_t key_ = 0;
  std::int64_t messages_ = 0;
  bool yields_ = false;
  double seconds_ = 0;
  std::optional<std::string> fault_;
};

}  // namespace wavebench
