// Gates of 200 cases on simulated machines. In the tests of equal builds the threshold is 0, which leaves
// only the statistical test to hold false alarms back.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <iostream>
#include <numbers>
#include <random>

#include "tests/compare/simulated_builds.h"

namespace wavebench {
namespace {

constexpr int case_count = 200;
constexpr double most_false_alarms = 0.05;

enum class Noise { skewed, heavy_tailed, bursty };

// The standard's distributions differ between libraries, so these are drawn by inversion.
class Machine {
 public:
  Machine(Noise noise, std::uint64_t seed) : noise_(noise), random_(seed) {}

  double launch_seconds() {
    if (noise_ == Noise::skewed) return 1 - 0.04 * std::log(uniform());  // Exponential.
    const double cauchy = std::tan(std::numbers::pi / 2 * uniform());    // It has no mean.
    if (noise_ == Noise::heavy_tailed) return 1 + 0.02 * cauchy;
    if (uniform() < 0.05) busy_ = !busy_;  // Spells at half speed, of 20 launches on average.
    return (busy_ ? 2 : 1) * (1 + 0.01 * cauchy);
  }

  // Normal in its logarithm, by Box and Muller.
  double normal_seconds(double deviation) {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return std::exp(deviation * radius * std::cos(2 * std::numbers::pi * uniform()));
  }

 private:
  double uniform() { return (static_cast<double>(random_() >> 12U) + 0.5) * 0x1p-52; }

  Noise noise_;
  std::mt19937_64 random_;
  bool busy_ = false;
};

std::vector<std::string> case_names() {
  std::vector<std::string> names(case_count);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = std::to_string(i);
  return names;
}

ResultFile blank_file(int launches) {
  ResultFile file;
  file.benchmarks.resize(static_cast<std::size_t>(launches) * case_count);
  int index = 0;
  for (Entry& entry : file.benchmarks) {
    entry.name = std::to_string(index % case_count);
    entry.launch = index++ / case_count;
  }
  return file;
}

Comparison trial(Machine& machine, double first_case_ratio, double threshold, std::uint64_t seed) {
  SimulatedBuilds builds{
      case_names(), [&](bool is_new, const std::string& name) {
        return timed(name, machine.launch_seconds() * (is_new && name == "0" ? first_case_ratio : 1));
      }};
  // Enough for three looks at every case, and for more at those that seem slower.
  return builds.compare(2 * 40 * case_count, {.threshold = threshold}, seed);
}

void report(const std::string& what, int count, int runs) {
  std::cout << what << " in " << count << " of " << runs << " runs\n";
}

class Simulation : public testing::TestWithParam<Noise> {};

TEST_P(Simulation, SeparateFilesRarelyRaiseAFalseAlarm) {
  constexpr int runs = 200;
  Machine machine(GetParam(), 1);
  ResultFile base = blank_file(12);
  ResultFile next = base;
  int alarms = 0;
  int covered = 0;
  for (int run = 0; run < runs; ++run) {
    for (ResultFile* file : {&base, &next}) {
      for (Entry& entry : file->benchmarks) entry.real_seconds = machine.launch_seconds();
    }
    const Comparison comparison = compare(base, next, {.threshold = 0});
    alarms += outcome(comparison) == GateOutcome::failed ? 1 : 0;
    for (const CaseComparison& item : comparison.cases) {
      covered += item.interval.value().low <= 1 && item.interval.value().high >= 1 ? 1 : 0;
    }
  }
  report("a false alarm", alarms, runs);
  EXPECT_LE(alarms, most_false_alarms * runs);
  EXPECT_NEAR(static_cast<double>(covered) / runs / case_count, 0.955, 0.005);
}

TEST_P(Simulation, ExtraPairsRarelyRaiseAFalseAlarm) {
  constexpr int runs = 40;
  Machine machine(GetParam(), 2);
  int alarms = 0;
  for (unsigned run = 0; run < runs; ++run)
    alarms += outcome(trial(machine, 1, 0, run)) == GateOutcome::failed ? 1 : 0;
  report("a false alarm", alarms, runs);
  EXPECT_LE(alarms, most_false_alarms * runs);
}

TEST_P(Simulation, PairsFindTenPercentInOneCase) {
  constexpr int runs = 20;
  Machine machine(GetParam(), 3);
  int caught = 0;
  for (unsigned run = 0; run < runs; ++run) {
    caught += trial(machine, 1.1, 0.05, run).cases.at(0).verdict == SpeedVerdict::slower ? 1 : 0;
  }
  report("caught", caught, runs);
  EXPECT_GE(caught, 0.9 * runs);
}

// A real change in the first few cases, judged at the usual threshold of 5%.
struct RealChange {
  double ratio = 1;
  int changed_cases = 1;
  double noise = 0.02;
  Machine machine{Noise::skewed, 4};

  double seconds(bool is_new, const std::string& name) {
    return machine.normal_seconds(noise) * (is_new && std::stoi(name) < changed_cases ? ratio : 1);
  }

  int failures_of_files(int runs) {
    ResultFile base = blank_file(12);
    ResultFile next = base;
    int failures = 0;
    for (int run = 0; run < runs; ++run) {
      for (Entry& entry : base.benchmarks) entry.real_seconds = seconds(false, entry.name);
      for (Entry& entry : next.benchmarks) entry.real_seconds = seconds(true, entry.name);
      failures += outcome(compare(base, next)) == GateOutcome::failed ? 1 : 0;
    }
    return failures;
  }

  Comparison pairs(std::vector<std::string> names, std::uint64_t seed) {
    const double budget = 2 * 40 * static_cast<double>(names.size());
    return SimulatedBuilds{
        std::move(names),
        [this](bool is_new, const std::string& name) { return timed(name, seconds(is_new, name)); }}
        .compare(budget, {}, seed);
  }
};

TEST(SimulationAtTheThreshold, ARealChangeBelowItRarelyFails) {
  constexpr int file_runs = 60;
  constexpr unsigned pair_runs = 20;
  const std::vector<std::string> names = case_names();
  for (const double ratio : {1.03, 1.045}) {
    for (const int changed : {1, case_count}) {
      for (const double noise : {0.02, 0.15}) {
        RealChange change{ratio, changed, noise};
        const int of_files = change.failures_of_files(file_runs);
        int of_pairs = 0;
        for (unsigned run = 0; run < pair_runs; ++run)
          of_pairs +=
              outcome(change.pairs({names.begin(), names.begin() + 40}, run)) == GateOutcome::failed ? 1 : 0;
        std::cout << "ratio " << ratio << " in " << changed << " at noise " << noise << ": files failed in "
                  << of_files << " of " << file_runs << " runs, pairs in " << of_pairs << " of " << pair_runs
                  << "\n";
        EXPECT_LE(of_files, most_false_alarms * file_runs);
        EXPECT_LE(of_pairs, most_false_alarms * pair_runs);
      }
    }
  }
}

TEST(SimulationAtTheThreshold, FilesFindTwiceItInOneCase) {
  constexpr int runs = 60;
  const int caught = RealChange{.ratio = 1.1}.failures_of_files(runs);
  report("caught", caught, runs);
  EXPECT_GE(caught, 0.95 * runs);
}

TEST(SimulationAtTheThreshold, AnEarlyLookRarelyCallsTwiceItUnchanged) {
  constexpr int runs = 250;
  int lost = 0;
  // With less noise the change is plain, and with more no early interval fits within the threshold.
  for (const double noise : {0.03, 0.05, 0.08, 0.12}) {
    RealChange change{.ratio = 1.1, .noise = noise};
    for (unsigned run = 0; run < runs; ++run)
      lost += change.pairs({"0"}, run).cases.at(0).verdict == SpeedVerdict::unchanged ? 1 : 0;
  }
  report("lost", lost, 4 * runs);
  EXPECT_LE(lost, 1);
}

std::string noise_name(const testing::TestParamInfo<Noise>& info) {
  return std::array{"skewed", "heavy_tailed", "bursty"}.at(info.index);
}

INSTANTIATE_TEST_SUITE_P(, Simulation, testing::Values(Noise::skewed, Noise::heavy_tailed, Noise::bursty),
                         noise_name);

}  // namespace
}  // namespace wavebench
