// The distributed transform of `morlet` in f32, on the cpu engine with one thread a rank.
//
// No rank has room for the output, so a digest of each row takes the place of writing it. Every run has a new
// signal, and a spot check in each row of each tile. After the last, each rank computes its tiles again,
// checks every element, and requires the same digest.
#include <array>
#include <cstring>

#include "bench/convolution/fresh_signal.h"
#include "bench/convolution/workloads.h"
#include "bench/mpi/mpi_cases.h"
#include "core/counter_random.h"
#include "core/median.h"
#include "cpu/cpu_engine.h"
#include "mpi/shared_array.h"
#include "transform/distributed_transform.h"
#include "validate/output_check.h"
#include "validate/spot_check.h"

namespace wavebench {
namespace {

using mpi::Communicator;
using mpi::Reduce;
using mpi::Schedule;
using Transform = mpi::DistributedTransform<float>;
using Clock = std::chrono::steady_clock;

enum class Scaling {
  strong,    ///< The same signal for any number of ranks.
  weak,      ///< A signal that grows with the ranks.
  straggler  ///< As strong, but the last rank works at half speed.
};

// Pairs of a run on one rank and a run on all, whose median ratio is the speed-up.
constexpr int speedup_pairs = 5;

/// Fletcher's sums, in lanes so that they vectorise: a changed or moved value changes them. The rows' digests
/// are added up, so that the order of the tiles does not matter.
std::uint64_t digest(std::int64_t mask, SampleRange range, std::span<const float> values) {
  constexpr std::size_t lanes = 8;
  std::array<std::uint64_t, lanes> sums{};
  std::array<std::uint64_t, lanes> sums_of_sums{};
  const auto add = [&](std::span<const float> block) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      std::uint64_t word = 0;
      std::memcpy(&word, block.data() + 2 * lane, sizeof(word));
      sums_of_sums[lane] += sums[lane] += word;
    }
  };
  for (; values.size() >= 2 * lanes; values = values.subspan(2 * lanes)) add(values);
  std::array<float, 2 * lanes> rest{};
  std::ranges::copy(values, rest.begin());
  add(rest);

  std::uint64_t result =
      CounterRandom(static_cast<std::uint64_t>(range.begin), RandomStream::signal, mask).bits(0);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    result = CounterRandom(result + sums[lane], RandomStream::signal).bits(0) + sums_of_sums[lane];
  }
  return result;
}

class TransformMeasurement final : public RankMeasurement {
 public:
  TransformMeasurement(const Communicator& ranks, int members, Scaling scaling, Schedule schedule)
      : RankMeasurement(ranks),
        members_(members),
        scaling_(scaling),
        plan_(make_plan(scaling == Scaling::weak ? members : 1)),
        signal_(ranks, plan_.samples),
        grid_(mpi::TileGrid::choose(plan_, members, 1)),
        spot_check_(plan_.bank) {
    const Communicator team = ranks.split(ranks.rank() < members ? 0 : 1);
    if (ranks.rank() < members) transform_ = make_transform(team, schedule);
  }

 private:
  static Plan make_plan(int signals) {
    const std::vector<Workload> workloads = standard_workloads();
    const Workload& morlet = *std::ranges::find(workloads, "morlet", &Workload::name);
    return {morlet.bank(), morlet.samples * signals, Precision::f32, {.threads = 1}};
  }

  std::unique_ptr<Transform> make_transform(const Communicator& team, Schedule schedule) const {
    return std::make_unique<Transform>(
        team, cpu::cpu_engine(), plan_,
        mpi::Distribution{.schedule = schedule, .grid = grid_, .keeps_plans = true});
  }

  /// Returns the digest of this rank's share.
  std::uint64_t run_once(Transform& transform, bool straggles) {
    spots_.clear();
    std::uint64_t total = 0;
    Clock::time_point resumed = Clock::now();
    transform.run(signal_.values(), [&](std::int64_t mask, SampleRange range, std::span<const float> values) {
      total += digest(mask, range, values);
      const std::size_t place =
          CounterRandom(input_, RandomStream::positions, mask).bits(range.begin) % values.size();
      spots_.push_back({{mask, range.begin + static_cast<std::int64_t>(place)}, values[place]});
      if (!straggles) return;
      const Clock::time_point now = Clock::now();
      for (const Clock::time_point end = now + (now - resumed); resumed < end;) resumed = Clock::now();
    });
    return total;
  }

  // Ranks outside the team sleep in agree().
  std::optional<double> run_rank(std::int64_t iterations) override {
    const bool straggles = scaling_ == Scaling::straggler && world().rank() == members_ - 1;
    double seconds = 0;
    for (std::int64_t iteration = 0; iteration < iterations; ++iteration) {
      ++input_;
      signal_.publish([&](std::span<float> samples) { draw_noise(samples, input_); });
      world().barrier();
      world().agree([&] {
        if (transform_) seconds += time_calls(1, [&] { digest_ = run_once(*transform_, straggles); });
      });
      require_each_tile_once();
      world().agree([&] {
        if (transform_ && !passes_spot_check()) check_own_tiles();
      });
    }
    return transform_ ? std::optional(seconds) : std::nullopt;
  }

  void require_each_tile_once() const {
    std::vector<int> times_made(static_cast<std::size_t>(grid_.size()));
    if (transform_) {
      for (const std::int64_t index : transform_->own_tiles()) ++times_made[static_cast<std::size_t>(index)];
    }
    world().allreduce(times_made, times_made, Reduce::sum);
    world().agree([&] {
      if (std::ranges::count(times_made, 1) != grid_.size())
        throw WrongResult("a tile was missed or made twice");
    });
  }

  /// The part of the signal that some outputs need. It is drawn again, and not read from the shared array.
  struct Window {
    std::int64_t begin = 0;
    std::vector<float> samples;
  };

  Window window_round(SampleRange range, std::int64_t taps) const {
    Window window{std::max<std::int64_t>(0, range.begin - taps), {}};
    window.samples.resize(static_cast<std::size_t>(std::min(plan_.samples, range.end + taps) - window.begin));
    draw_noise<float>(window.samples, input_, window.begin);
    return window;
  }

  bool passes_spot_check() const {
    return std::ranges::all_of(spots_, [&](const std::pair<Spot, float>& seen) {
      const std::int64_t mask = seen.first.mask;
      const std::int64_t sample = seen.first.sample;
      const Window window = window_round({sample, sample + 1}, plan_.bank.length(mask));
      return spot_check_.passes(window.samples, noise_peak, false,
                                std::array{Spot{mask, sample - window.begin}}, {&seen.second, 1});
    });
  }

  Findings check_ranks() override {
    double error_ratio = 0;
    world().agree([&] {
      if (transform_) error_ratio = check_own_tiles();
    });
    Findings findings{.items = static_cast<double>(plan_.samples * plan_.bank.size()),
                      .counters = {{"error_ratio", world().allreduce(error_ratio, Reduce::max)},
                                   {"samples", static_cast<double>(plan_.samples)},
                                   {"masks", static_cast<double>(plan_.bank.size())},
                                   {"tiles", static_cast<double>(grid_.size())},
                                   {"threads", 1}},
                      .labels = {{"item", "coef"}, {"engine", "cpu"}}};
    if (members_ > 1 && scaling_ != Scaling::weak) findings.counters["speedup"] = speedup();
    return findings;
  }

  double check_own_tiles() {
    double error_ratio = 0;
    std::uint64_t total = 0;
    for (const std::int64_t index : transform_->own_tiles()) {
      const mpi::Tile tile = grid_[index];
      const std::span<const float> rows = transform_->compute(signal_.values(), tile);
      error_ratio = std::max(error_ratio, check_tile(tile, rows));
      for (std::int64_t row = 0; row < tile.masks; ++row) {
        total += digest(tile.first_mask + row, tile.range,
                        rows.subspan(row * tile.range.size(), tile.range.size()));
      }
    }
    if (total != digest_)
      throw WrongResult("the timed run's output differs from the one that passed the check");
    return error_ratio;
  }

  double check_tile(const mpi::Tile& tile, std::span<const float> rows) const {
    const auto [begin, samples] = window_round(tile.range, plan_.bank.max_length());
    CheckResult result = check_output(plan_.bank.slice(tile.first_mask, tile.masks), samples, rows,
                                      {.range = SampleRange{tile.range.begin - begin, tile.range.end - begin},
                                       .zero_mean_noise = true,
                                       .threads = 1});
    result.worst.mask += tile.first_mask;
    result.worst.sample += begin;
    if (!result.passed()) throw WrongResult("wrong output: " + describe(result));
    return result.error_ratio;
  }

  // The machine's speed drifts, so the team and one rank take turns. Each pair must agree on its digest.
  double speedup() {
    const std::unique_ptr<Transform> alone = make_transform(Communicator(), Schedule::dynamic);
    std::vector<double> ratios;
    for (int pair = -1; pair < speedup_pairs; ++pair) {
      const double team = world().allreduce(run_rank(1).value_or(0), Reduce::max);
      const std::uint64_t together = world().allreduce(digest_, Reduce::sum);
      double one_rank = 0;
      world().on_root([&] {
        std::uint64_t own = 0;
        one_rank = time_calls(1, [&] { own = run_once(*alone, false); });
        if (own != together) throw WrongResult("one rank alone gave other output than the team");
      });
      if (pair >= 0) ratios.push_back(one_rank / team);  // The first pair plans, and warms up.
    }
    return world().broadcast(median(ratios));
  }

  int members_;
  Scaling scaling_;
  Plan plan_;
  mpi::SharedArray<float> signal_;
  mpi::TileGrid grid_;
  SpotCheck<float> spot_check_;
  std::unique_ptr<Transform> transform_;
  std::uint64_t input_ = std::uint64_t{seed()} << 32;  ///< The seed of the present signal.
  std::vector<std::pair<Spot, float>> spots_;
  std::uint64_t digest_ = 0;
};

void add_case(RankCases& cases, const std::string& name, int members, Scaling scaling, Schedule schedule) {
  const bool is_dynamic = schedule == Schedule::dynamic;
  cases.add("transform/" + name + (is_dynamic ? "/dynamic" : "/static"),
            {.quick = members == cases.ranks() && scaling == Scaling::strong && is_dynamic, .ranks = members},
            [=](const Communicator& world) {
              return std::make_unique<TransformMeasurement>(world, members, scaling, schedule);
            });
}

}  // namespace

void add_transform_cases(RankCases& cases) {
  for (int members = 1;; members = std::min(2 * members, cases.ranks())) {
    for (const Schedule schedule : {Schedule::dynamic, Schedule::round_robin}) {
      add_case(cases, "strong", members, Scaling::strong, schedule);
      if (members > 1) add_case(cases, "straggler", members, Scaling::straggler, schedule);
    }
    add_case(cases, "weak", members, Scaling::weak, Schedule::dynamic);
    if (members == cases.ranks()) return;
  }
}

}  // namespace wavebench
