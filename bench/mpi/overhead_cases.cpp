// What the wrappers cost: each collective in turn with the raw MPI calls that do the same, on the same
// buffers.
#include <climits>
#include <numeric>

#include "bench/mpi/mpi_cases.h"
#include "core/median.h"
#include "mpi/checks/collective_trial.h"
#include "mpi/native/native_transport.h"

namespace wavebench {
namespace {

using mpi::Communicator;
using mpi::Operation;

class OverheadMeasurement final : public RankMeasurement {
 public:
  OverheadMeasurement(const Communicator& ranks, Operation operation, std::int64_t bytes)
      : RankMeasurement(ranks),
        handle_(dynamic_cast<mpi::detail::NativeTransport&>(ranks.transport()).handle()),
        operation_(operation),
        trial_(ranks, operation, static_cast<std::size_t>(bytes) / 8, seed()),
        counts_(static_cast<std::size_t>(ranks.size())),
        places_(counts_.size()) {}

 private:
  void begin_round() override {
    raw_.clear();
    wrapped_.clear();
  }

  std::optional<double> run_rank(std::int64_t iterations) override {
    const auto before = std::ssize(wrapped_);
    for (std::int64_t iteration = 0; iteration < iterations; ++iteration) {
      const bool raw_first = wrapped_.size() % 2 == 0;
      if (raw_first) time_one(raw_, [&] { run_raw(); });
      time_one(wrapped_, [&] { trial_.run(); });
      if (!raw_first) time_one(raw_, [&] { run_raw(); });
    }
    return std::accumulate(wrapped_.begin() + before, wrapped_.end(), 0.0);
  }

  // Medians of the slowest rank's calls, since one interruption outweighs thousands of calls in a mean.
  Findings check_ranks() override {
    world().agree([&] { trial_.check(); });
    world().allreduce(raw_, raw_, mpi::Reduce::max);
    world().allreduce(wrapped_, wrapped_, mpi::Reduce::max);
    const double raw = median(raw_);
    const double wrapped = median(wrapped_);
    return {.counters = {{"raw_seconds", raw}, {"wrapped_seconds", wrapped}, {"raw_ratio", wrapped / raw}}};
  }

  void time_one(std::vector<double>& times, const auto& call) {
    trial_.arm();
    WAVEBENCH_MPI_CALL(MPI_Barrier, handle_);
    times.push_back(time_calls(1, call));
    check_call([&] { trial_.check_data(); });
  }

  void run_raw() {
    std::vector<std::int64_t>& mine = trial_.mine();
    std::int64_t* all = trial_.all().values.data();
    const int count = static_cast<int>(mine.size());
    MPI_Datatype type = MPI_INT64_T;
    switch (operation_) {
      case Operation::broadcast_unsized:
        mine.resize(static_cast<std::size_t>(raw_broadcast(std::ssize(mine))));
        [[fallthrough]];
      case Operation::broadcast:
        return WAVEBENCH_MPI_CALL(MPI_Bcast, mine.data(), static_cast<int>(mine.size()), type, 0, handle_);
      case Operation::allgather:
        return WAVEBENCH_MPI_CALL(MPI_Allgather, mine.data(), count, type, all, count, type, handle_);
      case Operation::sum:
        return WAVEBENCH_MPI_CALL(MPI_Allreduce, mine.data(), all, count, type, MPI_SUM, handle_);
      case Operation::gather:
        return WAVEBENCH_MPI_CALL(MPI_Gather, mine.data(), count, type, all, count, type, 0, handle_);
      case Operation::scatter:
        return WAVEBENCH_MPI_CALL(MPI_Scatter, all, count, type, mine.data(), count, type, 0, handle_);
      case Operation::gatherv:
        return raw_gatherv();
      case Operation::scatterv:
        return raw_scatterv();
      default:
        return WAVEBENCH_MPI_CALL(MPI_Barrier, handle_);
    }
  }

  std::int64_t raw_broadcast(std::int64_t value) const {
    WAVEBENCH_MPI_CALL(MPI_Bcast, &value, 1, MPI_INT64_T, 0, handle_);
    return value;
  }

  void raw_gatherv() {
    const std::int64_t count = std::ssize(trial_.mine());
    WAVEBENCH_MPI_CALL(MPI_Gather, &count, 1, MPI_INT64_T, trial_.all().counts.data(), 1, MPI_INT64_T, 0,
                       handle_);
    lay_out();
    WAVEBENCH_MPI_CALL(MPI_Gatherv, trial_.mine().data(), static_cast<int>(count), MPI_INT64_T,
                       trial_.all().values.data(), counts_.data(), places_.data(), MPI_INT64_T, 0, handle_);
  }

  void raw_scatterv() {
    std::int64_t count = 0;
    WAVEBENCH_MPI_CALL(MPI_Scatter, trial_.all().counts.data(), 1, MPI_INT64_T, &count, 1, MPI_INT64_T, 0,
                       handle_);
    trial_.mine().resize(static_cast<std::size_t>(count));
    lay_out();
    WAVEBENCH_MPI_CALL(MPI_Scatterv, trial_.all().values.data(), counts_.data(), places_.data(), MPI_INT64_T,
                       trial_.mine().data(), static_cast<int>(count), MPI_INT64_T, 0, handle_);
  }

  void lay_out() {
    if (!world().is_root()) return;
    std::ranges::transform(trial_.all().counts, counts_.begin(),
                           [](auto count) { return static_cast<int>(count); });
    std::exclusive_scan(counts_.begin(), counts_.end(), places_.begin(), 0);
  }

  MPI_Comm handle_;
  Operation operation_;
  mpi::CollectiveTrial trial_;
  std::vector<int> counts_;
  std::vector<int> places_;
  std::vector<double> raw_;
  std::vector<double> wrapped_;
};

}  // namespace

void add_overhead_cases(RankCases& cases) {
  using enum Operation;
  for (const mpi::NamedOperation& item : mpi::all_operations) {
    const Operation operation = item.operation;
    // These have no raw twin, or differ from the sum only in MPI's operator.
    if (operation == min || operation == max || operation == gather_equal || operation == ping_pong) continue;
    const std::vector<RankCases::Shape> shapes =
        operation == barrier
            ? std::vector<RankCases::Shape>(1)
            : cases.at_each_size({.unit = 8}, three_sizes,
                                 operation == sum ? RankCases::Sizes{8} : RankCases::Sizes{});
    for (const RankCases::Shape& shape : shapes) {
      cases.add("overhead/" + std::string(item.name), shape, [=](const Communicator& world) {
        world.agree([&] {
          if (shape.bytes / 8 * world.size() > INT_MAX && (operation == gatherv || operation == scatterv))
            throw Unavailable("the raw call's displacements would not fit an int: use smaller --bytes");
        });
        require_room_for_trial(world, operation, shape.bytes);
        return std::make_unique<OverheadMeasurement>(world, operation, shape.bytes);
      });
    }
  }
}

}  // namespace wavebench
