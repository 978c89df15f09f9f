#include "bench/mpi/rank_measurement.h"

#include <algorithm>
#include <numeric>

#include "bench/harness/memory.h"
#include "bench/harness/seed.h"
#include "bench/mpi/stages.h"
#include "mpi/job.h"
#include "results/case_id.h"
#include "system/machine_trouble.h"

namespace wavebench {
namespace {

using mpi::Communicator;

constexpr const char* timed_calls = "the timed calls";

class InStep final : public Measurement {
 public:
  InStep(const Communicator& world, const RankCases::Prepare& prepare)
      : world_(world), inner_(or_abort("the case's set-up", [&] { return prepare(world); })) {}

  double run(std::int64_t iterations) override {
    return or_abort("the barrier before the timed calls", [&] { return inner_->run(iterations); });
  }
  void arm() override {
    or_abort("the start of a round", [&] { inner_->arm(); });
  }
  Findings check() override {
    return or_abort("the case's last check", [&] { return inner_->check(); });
  }

 private:
  template <class Step>
  std::invoke_result_t<Step> or_abort(const char* place, const Step& step) const {
    enter_stage(place);
    try {
      return step();
    } catch (const std::exception& error) {
      if (!mpi::is_in_step(error, world_)) mpi::abort_job(world_, message_of(error));
      throw;
    }
  }

  Communicator world_;
  std::unique_ptr<Measurement> inner_;
};

}  // namespace

RankMeasurement::RankMeasurement(Communicator world)
    : world_(std::move(world)), seed_(world_.broadcast(next_seed())) {}

void RankMeasurement::check_call(const std::function<void()>& check) {
  ++calls_;
  note_progress(timed_calls, has_equal_calls_ ? calls_ - earlier_calls_ : 0);
  if (fault_) return;
  try {
    check();
  } catch (const Error& error) {
    fault_ = error.what() + naming_call(calls_, seed_);
  }
}

void RankMeasurement::enter_round() {
  if (phase_ != Phase::between_rounds) return;
  phase_ = Phase::in_round;
  iterations_ = 0;
  fastest_ = mean_ = 0;
  begin_round();
}

double RankMeasurement::run(std::int64_t iterations) {
  enter_round();
  world_.barrier();
  enter_stage(timed_calls);
  earlier_calls_ = calls_;
  const double seconds = run_rank(iterations).value_or(-1);
  enter_stage("the collection of the times");
  std::vector<double> times = world_.allgather(seconds);
  const std::vector<std::int64_t> calls = world_.allgather(calls_);
  has_equal_calls_ = std::ranges::count(calls, calls_) == world_.size();
  world_.agree([&] {
    if (fault_) throw WrongResult(*fault_);
  });
  if (phase_ != Phase::in_round) phase_ = Phase::between_rounds;

  std::erase(times, -1);
  iterations_ += iterations;
  fastest_ += std::ranges::min(times);
  mean_ += std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
  return std::ranges::max(times);
}

void RankMeasurement::arm() {
  enter_round();
  phase_ = Phase::armed;
}

Findings RankMeasurement::check() {
  Findings findings = check_ranks();
  findings.counters["min_seconds"] = fastest_ / static_cast<double>(iterations_);
  findings.counters["mean_seconds"] = mean_ / static_cast<double>(iterations_);
  findings.labels["seed"] = std::to_string(seed_);
  return findings;
}

void require_node_memory(const Communicator& world, double bytes) {
  const double total = world.node().allreduce(bytes, mpi::Reduce::sum);
  world.agree([&] { require_memory(total, "use smaller --bytes, or fewer ranks on a node"); });
}

std::vector<RankCases::Shape> RankCases::at_each_size(Shape shape, const Sizes& usual,
                                                      const Sizes& quick) const {
  std::vector<Shape> shapes;
  for (const std::int64_t bytes : chosen_.empty() ? usual : chosen_) {
    shape.bytes = bytes;
    shape.quick = chosen_.empty() ? std::ranges::count(quick, bytes) > 0 : !quick.empty();
    shapes.push_back(shape);
  }
  return shapes;
}

void RankCases::add(const std::string& name, const Shape& shape, const Prepare& prepare) {
  Case& added = cases_.emplace_back();
  const CaseId id =
      CaseId{"mpi", name}.with("ranks", std::to_string(shape.ranks != 0 ? shape.ranks : ranks_));
  added.name = (shape.bytes == 0 ? id : id.with("bytes", std::to_string(shape.bytes))).name();
  added.prepare = [world = world_, prepare] { return std::make_unique<InStep>(world, prepare); };
  added.quick = shape.quick;
  if (shape.bytes % shape.unit != 0)
    added.skip_reason =
        "needs a multiple of " + std::to_string(shape.unit) + " bytes, the size of its values";
  if (ranks_ < shape.least_ranks) added.skip_reason = "needs " + std::to_string(shape.least_ranks) + " ranks";
  if (world_.is_oversubscribed()) added.labels["oversubscribed"] = "true";
}

}  // namespace wavebench
