// Google Benchmark orders the repetitions and prints them. Its own error handling is never used: it reports a
// failed case as a time of zero, aborts when only some repetitions fail, and differs between versions. Nor
// are its timers and its iteration counts, which know nothing of the checks between calls.
#include "bench/harness/case_runner.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <optional>
#include <utility>

#include "bench/harness/case_launch.h"
#include "bench/harness/turns.h"
#include "results/survey_figures.h"

namespace wavebench {
namespace {

// The library is given these as counters, so that it works out their means and deviations.
constexpr const char* real_counter = "real_time";
constexpr const char* cpu_counter = "cpu_time";
constexpr const char* iterations_counter = "iterations";

using Run = benchmark::BenchmarkReporter::Run;

class CaseRunner {
 public:
  CaseRunner(const BenchmarkFlags& flags, Context context, const BeforeCase& before_case)
      : flags_(flags), before_case_(before_case), results_{.context = std::move(context)} {}

  const ResultFile& results() const { return results_; }

  // One call from Google Benchmark.
  void repetition(const Case& item, benchmark::State& state) {
    if (&item != current_) {
      measurement_.reset();
      note_device(item.name, item.labels, results_);
      before_case_(results_, item);
      current_ = &item;
    }
    while (state.KeepRunning()) {
      attempt_case(item, results_, [&] { show(measure(item), state); });
    }
  }

  // Takes in a case's repetitions. Returns the reason if it has no time.
  std::optional<std::string> record(const std::string& name) {
    measurement_.reset();
    current_ = nullptr;
    const std::vector<Entry> entries = std::exchange(repetitions_[name], {});
    for (const UntimedCase& item : results_.failed) {
      if (item.name == name) return "FAILED: " + item.reason;
    }
    for (const UntimedCase& item : results_.skipped) {
      if (item.name == name) return "skipped: " + item.reason;
    }
    results_.benchmarks.insert(results_.benchmarks.end(), entries.begin(), entries.end());
    return std::nullopt;
  }

 private:
  void prepare(const Case& item) {
    measurement_ = item.prepare();
    first_seconds_ = measurement_->run(1);
    round_ = {.iterations = 1, .seconds = first_seconds_};
    if (flags_.iterations == 0 && flags_.warmup_seconds > 0)
      time_long_round(*measurement_, round_, flags_.warmup_seconds);
  }

  Round next_round() {
    if (const std::optional<Round> round = time_turns(*measurement_, parent_)) return *round;
    return flags_.iterations > 0 ? time_round(*measurement_, flags_.iterations)
                                 : time_long_round(*measurement_, round_, flags_.min_seconds);
  }

  const Entry& measure(const Case& item) {
    if (!measurement_) prepare(item);
    round_ = next_round();
    Findings findings = measurement_->check();
    if (findings.survey) {
      findings.survey->name = item.name;
      add_survey(results_.surveys, *findings.survey);
    }
    std::vector<Entry>& entries = repetitions_[item.name];
    entries.push_back(entry_of(item, round_, std::move(findings), first_seconds_));
    entries.back().repetition = std::ssize(entries) - 1;
    return entries.back();
  }

  static void show(const Entry& entry, benchmark::State& state) {
    for (const auto& [key, value] : entry.counters) state.counters[key] = value;
    state.counters.erase("first_run_seconds");
    state.counters[real_counter] = entry.real_seconds;
    state.counters[cpu_counter] = entry.cpu_seconds;
    state.counters[iterations_counter] = static_cast<double>(entry.iterations);
  }

  const BenchmarkFlags& flags_;
  const BeforeCase& before_case_;
  ResultFile results_;
  LineToParent parent_;
  // Only one case is set up at a time: an output can take gigabytes.
  const Case* current_ = nullptr;
  std::unique_ptr<Measurement> measurement_;
  double first_seconds_ = 0;
  Round round_;  // The latest.
  std::map<std::string, std::vector<Entry>> repetitions_;
};

// Hands runs to the runner, and shows those that were checked under their plain names.
class CheckedReporter : public benchmark::ConsoleReporter {
 public:
  CheckedReporter(CaseRunner& runner, const BenchmarkFlags& flags, bool display)
      : ConsoleReporter(console_options(flags)), runner_(runner), flags_(flags), display_(display) {}

  // The library's own width allows for the suffixes that are left out here.
  void make_room_for(const std::string& name) {
    name_field_width_ = std::max(name_field_width_, (name + "_median").size());
  }

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    if (runs.empty()) return;
    const std::optional<std::string> reason = runner_.record(runs.front().run_name.function_name);
    if (!display_) return;
    const bool are_aggregates = runs.front().run_type == Run::RT_Aggregate;
    if (reason) {
      if (!are_aggregates) GetOutputStream() << runs.front().run_name.function_name << ' ' << *reason << '\n';
    } else if (are_aggregates || !flags_.aggregates_only || runs.size() == 1) {
      ConsoleReporter::ReportRuns(as_measured(runs));
    }
  }

 private:
  static OutputOptions console_options(const BenchmarkFlags& flags) {
    if (flags.colour) return flags.tabular ? OO_ColorTabular : OO_Color;
    return flags.tabular ? OO_Tabular : OO_None;
  }

  static std::vector<Run> as_measured(std::vector<Run> runs) {
    for (Run& run : runs) {
      benchmark::BenchmarkName plain;
      plain.function_name = run.run_name.function_name;
      run.run_name = plain;
      const auto take = [&run](const char* key) { return run.counters.extract(key).mapped().value; };
      const double iterations = take(iterations_counter);
      const bool is_aggregate = run.run_type == Run::RT_Aggregate;
      if (!is_aggregate) run.iterations = std::llround(iterations);
      // The library divides a time by the iterations, but not a percentage.
      const bool is_share = is_aggregate && run.aggregate_unit == benchmark::kPercentage;
      const double count = is_share ? 1 : static_cast<double>(run.iterations);
      run.real_accumulated_time = take(real_counter) * count;
      run.cpu_accumulated_time = take(cpu_counter) * count;
      std::erase_if(run.counters, [](const auto& counter) { return std::isnan(counter.second.value); });
    }
    return runs;
  }

  CaseRunner& runner_;
  const BenchmarkFlags& flags_;
  bool display_;
};

}  // namespace

ResultFile run_cases(const std::vector<Case>& cases, const BenchmarkFlags& flags, Context context,
                     bool display, const BeforeCase& before_case) {
  CaseRunner runner(flags, std::move(context), before_case);
  CheckedReporter reporter(runner, flags, display);
  for (const Case& item : cases) {
    reporter.make_room_for(item.name);
    auto* registered = benchmark::RegisterBenchmark(
        item.name.c_str(), [&runner, &item](benchmark::State& state) { runner.repetition(item, state); });
    registered->Iterations(1);
    registered->Repetitions(flags.repetitions)->ReportAggregatesOnly(false)->DisplayAggregatesOnly(false);
  }
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  benchmark::ClearRegisteredBenchmarks();
  return runner.results();
}

}  // namespace wavebench
