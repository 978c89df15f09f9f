// Where a job's ranks ran, and how their MPI library was tuned, in a few short texts. docs/mpi.md has the
// forms.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wavebench::mpi {

class Communicator;

using Variables = std::map<std::string, std::string>;

struct JobRecord {
  std::string hosts{};    ///< Such as "n[01-16],gpu3", in the order of their first ranks.
  std::string mapping{};  ///< "block", "cyclic", or else each rank's place among the hosts.
  std::string binding{};  ///< Such as "every host: 0-3 | 4-7": the processors of each rank of a host.
  Variables tuning{};

  /// By the names that files give them.
  Variables fields() const;
};

/// Collective. Only rank 0 gets the record.
JobRecord record_job(const Communicator& ranks);

/// The tuning variables among `environment`, whose NAME=value entries each end in a zero byte.
Variables tuning_variables(std::string_view environment);

struct RankSeat {
  std::string host{};
  std::vector<int> processors{};
  std::size_t tuning = 0;  ///< Which of the job's sets of variables it has.
};

/// The record of a job with those ranks, of which there is at least one.
JobRecord summarise_job(const std::vector<RankSeat>& seats, const std::vector<Variables>& tunings);

}  // namespace wavebench::mpi
