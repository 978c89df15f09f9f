#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "core/error.h"
#include "tests/compare/simulated_builds.h"

namespace wavebench {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using Values = std::vector<double>;

void add_counted(ResultFile& file, const std::string& name, const std::string& counter,
                 const Values& values) {
  std::int64_t launch = 0;
  for (const double value : values)
    file.benchmarks.push_back(
        {.name = name, .launch = launch++, .real_seconds = 1, .counters = {{counter, value}}});
}

ResultFile counted(const std::string& counter, const Values& values) {
  ResultFile file;
  add_counted(file, "a", counter, values);
  return file;
}

std::string verdict_of(const GateRule& rule, const Values& base, const Values& next) {
  return to_string(compare(counted(rule.counter, base), counted(rule.counter, next), {.rules = {rule}})
                       .counters.at(0)
                       .verdict);
}

TEST(CounterGates, ExactCountersNeedOneSample) {
  const GateRule allocations{.counter = "allocs_per_iter"};
  EXPECT_EQ(verdict_of(allocations, {0}, {5}), "worse");
  EXPECT_EQ(verdict_of(allocations, {5}, {0}), "better");
  EXPECT_EQ(verdict_of(allocations, {0}, {0}), "unchanged");
  EXPECT_EQ(verdict_of(allocations, {100}, {105}), "unchanged");
  EXPECT_EQ(verdict_of(allocations, {100}, {105.00123}), "worse");
  EXPECT_EQ(verdict_of({.counter = "copies", .tolerance = 0}, {100}, {101}), "worse");
  EXPECT_EQ(verdict_of({.counter = "balance"}, {-10}, {-5}), "worse");
  EXPECT_EQ(verdict_of({.counter = "hits", .higher_is_worse = false}, {100}, {90}), "worse");
}

TEST(CounterGates, ARateCannotPassTimesThatAreAllUndecided) {
  const auto outcome_with = [](const std::string& counter) {
    const ResultFile file = counted(counter, {1000, 1001, 1002});
    const Comparison comparison = compare(file, file, {.rules = {{.counter = counter}}});
    EXPECT_EQ(comparison.counters.at(0).verdict, CounterVerdict::unchanged);
    return outcome(comparison);
  };
  EXPECT_EQ(outcome_with("items_per_second"), GateOutcome::undecided);
  EXPECT_EQ(outcome_with("max_bytes_used"), GateOutcome::passed);
}

TEST(CounterGates, NoisyCountersNeedATest) {
  const GateRule rate{.counter = "items_per_second"};
  EXPECT_EQ(verdict_of(rate, {100}, {80}), "inconclusive");
  EXPECT_EQ(verdict_of(rate, {100}, {20}), "worse");
  EXPECT_EQ(verdict_of(rate, {100, 101, 102, 103}, {80, 81, 82, 83}), "worse");
  EXPECT_EQ(verdict_of(rate, {80, 81, 82, 83}, {100, 101, 102, 103}), "better");
  EXPECT_EQ(verdict_of({.counter = "B/s", .tolerance = 0.5}, {100, 101, 102, 103}, {60, 61, 62, 63}),
            "unchanged");
  EXPECT_EQ(verdict_of({.counter = "misses"}, {1.23456}, {1.54321}), "inconclusive");
  const GateRule memory{.counter = "max_bytes_used"};
  EXPECT_EQ(verdict_of(memory, {1000, 1001, 1003}, {1500, 1502, 1501}), "worse");
  EXPECT_EQ(verdict_of(memory, {1000, 1300, 900}, {1200, 1100, 1400}), "inconclusive");
  EXPECT_EQ(verdict_of(memory, {0, 0, 0}, {50, 51, 50}), "worse");
  EXPECT_EQ(verdict_of(memory, {0, 0, 0, 0, 0}, {5, 6, 5, 7, 5}), "worse");
  EXPECT_EQ(verdict_of(memory, {-1, -2}, {5, 6}), "inconclusive");
}

TEST(CounterGates, AnyRiseFromZeroIsGross) {
  EXPECT_EQ(verdict_of({.counter = "misses", .tolerance = 0}, {0}, {1000.33333}), "worse");
  EXPECT_EQ(verdict_of({.counter = "misses"}, {1000.33333}, {0}), "better");
  EXPECT_EQ(verdict_of({.counter = "misses"}, {0}, {0, 7}), "inconclusive");
  EXPECT_EQ(verdict_of({.counter = "items_per_second"}, {100}, {0}), "worse");
  EXPECT_EQ(verdict_of({.counter = "items_per_second"}, {0}, {0}), "inconclusive");
}

TEST(CounterGates, AggregatesAreTestedByTheirDeviation) {
  const auto summarised = [](double mean, double deviation) {
    ResultFile file = counted("rss", {mean});
    file.benchmarks[0].summary = SampleSummary{5, 0.01, {{"rss", deviation}}};
    return file;
  };
  const auto judged = [](const ResultFile& base, const ResultFile& next) {
    return compare(base, next, {.rules = {{.counter = "rss"}}}).counters.at(0);
  };
  const ResultFile base = summarised(100, 1);
  EXPECT_EQ(judged(base, summarised(150.12345, 1)).verdict, CounterVerdict::worse);
  EXPECT_EQ(judged(base, summarised(150.12345, 1)).new_samples, 5);
  EXPECT_EQ(judged(base, summarised(101, 1)).verdict, CounterVerdict::unchanged);
  EXPECT_EQ(judged(base, summarised(120, 40)).verdict, CounterVerdict::inconclusive);
  EXPECT_EQ(judged(base, counted("rss", {150, 151, 152})).verdict, CounterVerdict::worse);
  EXPECT_EQ(judged(base, counted("rss", {400})).verdict, CounterVerdict::worse);
  EXPECT_EQ(judged(summarised(100, 40), counted("rss", {400})).verdict, CounterVerdict::inconclusive);
  EXPECT_TRUE(judged(summarised(1.23456, 1e-8), summarised(1.34567, 0)).exact);
}

TEST(CounterGates, SmallNoisyCountsRarelyRaiseAFalseAlarm) {
  constexpr int runs = 40;
  std::mt19937_64 random(runs);
  for (const std::size_t launches : {2U, 3U, 12U}) {
    int alarms = 0;
    for (int run = 0; run < runs; ++run) {
      std::vector<ResultFile> files(2);
      for (ResultFile& file : files) {
        for (int name = 0; name < 50; ++name) {
          Values values(launches);
          for (double& value : values) value = static_cast<double>(random() % 3);
          add_counted(file, std::to_string(name), "faults", values);
        }
      }
      alarms +=
          outcome(compare(files[0], files[1], {.rules = {{.counter = "faults"}}})) == GateOutcome::failed ? 1
                                                                                                          : 0;
    }
    EXPECT_LE(alarms, 0.05 * runs) << launches;
  }
}

TEST(CounterGates, SayWhatIsMissingOrUnknown) {
  const ResultFile base = counted("allocs", {1, 1, 1, 1});
  const ResultFile next = counted("other", {1, 1, 1, 1});
  CompareOptions options{.rules = {{.counter = "allocs"}}};
  EXPECT_THAT(headline(compare(base, next, options)), testing::EndsWith("undecided. Counters: 1 missing."));
  EXPECT_EQ(compare(next, base, options).counters.at(0).verdict, CounterVerdict::added);
  options.fail_on_missing = true;
  EXPECT_EQ(headline(compare(base, next, options)), "Failed: 1 counter missing.");
  EXPECT_THAT([&] { compare(base, next, {.rules = {{.counter = "alocs"}}}); },
              ThrowsMessage<InputError>(HasSubstr("'alocs' to gate: they have 'allocs', 'other'")));
}

TEST(CounterGates, ARateIsExcusedWithItsTime) {
  const auto file_at = [](double seconds) {
    ResultFile file;
    for (const char* name : {"limit/a", "b"})
      add_counted(file, name, "items_per_second", Values(8, 1 / seconds));
    for (Entry& entry : file.benchmarks) entry.real_seconds = seconds;
    return file;
  };
  const Comparison comparison =
      compare(file_at(1), file_at(1.3), {.rules = {{.counter = "items_per_second"}}});
  EXPECT_EQ(comparison.counters.at(1).reason, "the machine could explain its being worse");
  EXPECT_EQ(outcome(comparison), GateOutcome::undecided);
}

TEST(CounterGates, PairsCancelADrift) {
  SimulatedBuilds builds{{"a"}, [&](bool is_new, const std::string& name) {
                           ResultFile file = timed(name, 1);
                           file.benchmarks[0].counters = {
                               {"allocs", is_new ? 5 : 0},
                               {"items_per_second", std::pow(1.03, builds.now) * (is_new ? 0.9 : 1)}};
                           return file;
                         }};
  EXPECT_EQ(headline(builds.compare(std::nullopt,
                                    {.rules = {{.counter = "allocs"}, {.counter = "items_per_second"}}})),
            "Failed: 2 counters worse.");
  builds.now = 0;
  EXPECT_THROW(builds.compare(std::nullopt, {.rules = {{.counter = "alocs"}}}), InputError);
  EXPECT_EQ(builds.now, 2);
}

}  // namespace
}  // namespace wavebench
