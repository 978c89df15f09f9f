// A measurement that the ranks of a job make together.
#pragma once

#include <optional>

#include "bench/harness/case.h"
#include "mpi/communicator.h"

namespace wavebench {

/// Its time is the slowest rank's, and it adds the counters `min_seconds` and `mean_seconds`. Every call has
/// new data and is checked, outside the timing. A wrong result must go through check_call() or
/// Communicator::agree, so that every rank gives up the case.
class RankMeasurement : public Measurement {
 public:
  double run(std::int64_t iterations) final;
  void arm() final;
  Findings check() final;

 protected:
  explicit RankMeasurement(mpi::Communicator world);
  const mpi::Communicator& world() const { return world_; }
  /// Of the data. Every rank has the same.
  std::uint32_t seed() const { return seed_; }

  /// Runs a check of this rank's data, which must make no MPI call. The first Error is kept until the run
  /// ends, since the other ranks would wait for this one in their next call.
  void check_call(const std::function<void()>& check);

  /// Starts after a barrier. Returns this rank's seconds, or nothing if it takes no timed part.
  virtual std::optional<double> run_rank(std::int64_t iterations) = 0;
  virtual Findings check_ranks() = 0;
  /// Called before the first run of each round, for whatever is totalled over a round.
  virtual void begin_round() {}

 private:
  enum class Phase { warm_up, between_rounds, in_round, armed };

  void enter_round();

  mpi::Communicator world_;
  std::uint32_t seed_;
  std::int64_t calls_ = 0;
  std::int64_t earlier_calls_ = 0;  // Those before this run.
  bool has_equal_calls_ = false;    // If every rank checks as many, one that has checked fewer is behind.
  std::optional<std::string> fault_;
  Phase phase_ = Phase::warm_up;
  std::int64_t iterations_ = 0;  // These three are totals of the round.
  double fastest_ = 0;
  double mean_ = 0;
};

/// A case of that name and "/ranks:R", and "/bytes:B" unless that is 0. An error that only some ranks meet
/// ends the job, since the harness would carry on with the others still waiting.
class RankCases {
 public:
  using Prepare = std::function<std::unique_ptr<Measurement>(const mpi::Communicator& world)>;

  using Sizes = std::vector<std::int64_t>;

  /// `ranks` is for the names. It differs from the world's size only when they are just to be listed.
  /// `chosen` is from --bytes.
  RankCases(mpi::Communicator world, int ranks, Sizes chosen = {})
      : world_(std::move(world)), ranks_(ranks), chosen_(std::move(chosen)) {}

  int ranks() const { return ranks_; }
  std::vector<Case> take() { return std::move(cases_); }

  struct Shape {
    std::int64_t bytes = 0;
    bool quick = false;
    int least_ranks = 1;  ///< With fewer, the case is skipped.
    int ranks = 0;        ///< Unless 0, the case uses only so many.
    int unit = 1;         ///< The bytes of one value. A size that is no multiple of it is skipped.
  };
  /// `shape` at each of the `usual` sizes, or of those from --bytes. An operation with any `quick` size is in
  /// the quick suite at every size from --bytes.
  std::vector<Shape> at_each_size(Shape shape, const Sizes& usual, const Sizes& quick) const;
  void add(const std::string& name, const Shape& shape, const Prepare& prepare);

 private:
  mpi::Communicator world_;
  int ranks_;
  Sizes chosen_;
  std::vector<Case> cases_;
};

/// Collective. Throws Unavailable on every rank unless each node has room for the `bytes` of all its ranks.
void require_node_memory(const mpi::Communicator& world, double bytes);

}  // namespace wavebench
