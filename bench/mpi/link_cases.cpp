// The survey of all links and ranks. Rank 0 decides what to measure, and holds the figures. The other ranks
// take its orders, a round at a time, and keep nothing.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <memory>
#include <new>
#include <numeric>
#include <utility>

#include "bench/harness/limit_kernels.h"
#include "bench/harness/seed.h"
#include "bench/mpi/link_probe.h"
#include "bench/mpi/mpi_cases.h"
#include "bench/mpi/stages.h"
#include "compare/outlier_search.h"
#include "core/text.h"
#include "results/survey_figures.h"
#include "results/survey_text.h"

namespace wavebench {
namespace {

using mpi::Communicator;

// Up to here the quick suite measures all pairs of ranks, in a few seconds. Beyond, it measures the nodes.
constexpr int most_quick_ranks = 256;
// The figures of so many ends take 25 MB of memory, and 30 MB of a result file.
constexpr std::size_t most_ends = 2048;
// A crowded job measures one pair at a time.
constexpr std::size_t most_crowded_ends = 64;

/// Long enough to meet another process that takes turns on the rank's processor.
double compute_speed(std::uint64_t key) {
  constexpr double least_seconds = 0.02;
  constexpr std::int64_t steps = 1 << 18;
  std::vector<double> sums(static_cast<std::size_t>(multiply_add_width(Precision::f64)));
  double seconds = 0;
  double calls = 0;
  for (; seconds < least_seconds; ++calls) {
    const auto term = static_cast<double>(++key % 1000 + 1);
    seconds += time_calls(1, [&] { multiply_add(steps, 1.0, term, sums.data()); });
    for (std::size_t index = 0; index < sums.size(); ++index) {
      if (const double expected = static_cast<double>(index) + steps * term; sums[index] != expected)
        throw WrongResult("a sum is " + format_number(sums[index]) + ", not " + format_number(expected));
    }
  }
  return 2 * calls * steps * static_cast<double>(sums.size()) / seconds;
}

/// Streaming stores pass by the caches, so the array need not be larger than those. It has new pages each
/// time: on a virtual machine some are much slower than others, and a rank must not be stuck with them.
double memory_speed(std::uint64_t key) {
  constexpr std::size_t bytes = 16 << 20;
  constexpr int writes = 6;
  void* pages =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  const auto release = [](void* start) { munmap(start, bytes); };
  const std::unique_ptr<void, decltype(release)> owner(pages, release);
  const std::span words(static_cast<std::uint32_t*>(pages), bytes / 4);
  double seconds = 0;
  for (int write = 0; write < writes; ++write) {
    const auto byte = static_cast<std::uint8_t>(++key % 255 + 1);
    seconds += time_calls(1, [&] { store_bytes(words, byte, StoreMethod::streaming); });
    // Each word equals the next.
    if (words[0] != byte * 0x01010101U || std::memcmp(words.data(), &words[1], bytes - 4) != 0)
      throw WrongResult("its memory does not hold what was written");
  }
  return writes * static_cast<double>(bytes) / seconds;
}

/// Collective. A survey with its nodes and hosts, and no figures.
Survey empty_survey(const Communicator& world, bool by_node) {
  Survey survey{.by_node = by_node};
  std::map<int, int> numbers;
  for (const int first : world.allgather(world.node().broadcast(world.rank())))
    survey.nodes.push_back(numbers.emplace(first, static_cast<int>(numbers.size())).first->second);
  std::array<char, 256> name{};
  if (world.node().is_root()) gethostname(name.data(), name.size() - 1);
  mpi::Parts<char> names;
  world.gatherv(std::span(name.data(), std::strlen(name.data()) + (world.node().is_root() ? 1 : 0)), names);
  world.broadcast(names.values);
  for (const std::string_view host : split({names.values.data(), names.values.size() - 1}, '\0'))
    survey.hosts.emplace_back(host);
  return survey;
}

class LinksMeasurement final : public RankMeasurement {
 public:
  LinksMeasurement(const Communicator& job, bool by_node)
      : RankMeasurement(job), probe_(job), layout_(empty_survey(job, by_node)), survey_(layout_) {
    const std::size_t ends = by_node ? layout_.hosts.size() : layout_.nodes.size();
    const std::size_t most = job.is_oversubscribed() ? most_crowded_ends : most_ends;
    job.on_root([&] {
      if (ends < 2) throw Unavailable("needs 2 nodes");
      if (ends <= most) return;
      throw Unavailable(
          "measures at most " + std::to_string(most) + (by_node ? " nodes" : " ranks") +
          (job.is_oversubscribed() ? " when ranks outnumber processors" : "") +
          (by_node ? "; survey the machine in parts" : "; mpi/links/nodes takes one of each node"));
    });
  }

 private:
  // An order is the peer's rank, or the rank's own for its speeds, or one of these.
  static constexpr int sit_out = -1;
  static constexpr int dismissed = -2;

  struct Answer {
    LinkEnd link{};
    double compute = 0;
    double memory = 0;
  };

  std::optional<double> run_rank(std::int64_t iterations) override {
    seconds_ = 0;
    direct([&](const MeasureRound& measure) {
      for (std::int64_t pass = 0; pass < iterations; ++pass) measure_all_links(survey_, measure);
    });
    return world().is_root() ? std::optional(seconds_) : std::nullopt;
  }

  Findings check_ranks() override {
    direct([&](const MeasureRound& measure) { find_outliers(survey_, measure); });
    if (!world().is_root()) return {};
    return {.counters = survey_counters(survey_), .survey = std::exchange(survey_, layout_)};
  }

  /// Rank 0 runs `plan`, and the others obey it until it is done.
  void direct(const std::function<void(const MeasureRound&)>& plan) {
    if (!world().is_root()) {
      while (obey({})) {
      }
      return;
    }
    plan([this](const std::vector<RankPair>& pairs) {
      if (!world().is_oversubscribed()) return measure_together(pairs);
      std::vector<PairReading> readings;
      readings.reserve(pairs.size());
      for (const RankPair& pair : pairs) readings.push_back(measure_together({pair}).front());
      return readings;
    });
    obey(std::vector(layout_.nodes.size(), dismissed));
  }

  std::vector<PairReading> measure_together(const std::vector<RankPair>& pairs) {
    std::vector orders(layout_.nodes.size(), sit_out);
    // Ranks share their node's memory and power, so their speeds are comparable only if all of them work.
    if (pairs.front().first == pairs.front().second && !world().is_oversubscribed())
      std::iota(orders.begin(), orders.end(), 0);
    for (const auto& [first, second] : pairs) {
      orders[static_cast<std::size_t>(first)] = second;
      orders[static_cast<std::size_t>(second)] = first;
    }
    obey(orders);
    std::vector<PairReading> readings;
    double longest = 0;
    for (const auto& [first, second] : pairs) {
      const Answer& low = answers_[static_cast<std::size_t>(first)];
      const Answer& high = answers_[static_cast<std::size_t>(second)];
      readings.push_back({(low.link.latency + high.link.latency) / 2, high.link.incoming, low.link.incoming,
                          low.compute, low.memory});
      longest = std::max(longest, low.link.seconds + high.link.seconds);
    }
    seconds_ += longest;
    return readings;
  }

  /// One round, with rank 0's orders. False if the ranks are dismissed.
  bool obey(const std::vector<int>& orders) {
    enter_stage("the start of a round");
    int order = 0;
    world().scatter(orders, std::span(&order, 1));
    if (order == dismissed) return false;

    enter_stage("the measurement of its speed");
    Answer answer;
    std::optional<std::string> fault;
    const std::uint64_t key = (std::uint64_t{seed()} << 32) + (static_cast<std::uint64_t>(++rounds_) << 12);
    try {
      if (order == world().rank()) {
        answer = {.compute = compute_speed(key), .memory = memory_speed(key)};
      } else if (order != sit_out) {
        answer.link = probe_.measure(order, key);
      }
    } catch (const WrongResult& error) {
      fault = (order == world().rank() ? "a wrong result on "
                                       : "wrong data from " + rank_text(layout_, order) + " to ") +
              rank_text(layout_, world().rank()) + ": " + error.what() + naming_call(rounds_, seed());
    }

    enter_stage("the end of a round");
    probe_.rest();
    world().agree([&] {
      if (fault) throw WrongResult(*fault);
    });
    answers_.resize(orders.size());
    world().gather(std::span(&answer, 1), answers_);
    return true;
  }

  LinkProbe probe_;
  Survey layout_;
  std::int64_t rounds_ = 0;
  // Only rank 0 fills these.
  Survey survey_;
  std::vector<Answer> answers_;
  double seconds_ = 0;
};

}  // namespace

void add_link_cases(RankCases& cases) {
  for (const bool by_node : {false, true}) {
    cases.add(
        by_node ? "links/nodes" : "links",
        {.quick = by_node == (cases.ranks() > most_quick_ranks), .least_ranks = 2},
        [by_node](const Communicator& world) { return std::make_unique<LinksMeasurement>(world, by_node); });
  }
}

}  // namespace wavebench
