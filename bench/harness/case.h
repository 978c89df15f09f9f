// A benchmark case. Its time is reported only if its output passes its check.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/error.h"
#include "results/result_file.h"

namespace wavebench {

/// What a checked case reports beside its time.
struct Findings {
  double items = 0;  ///< In one iteration. Unless 0, gives `items_per_second`; the label `item` names them.
  double bytes = 0;  ///< In one iteration. Unless 0, gives `bytes_per_second`.
  double flops = 0;  ///< In one iteration. Unless 0, gives `flops_per_second`.
  Counters counters{};
  Labels labels{};
  std::optional<Survey> survey{};  ///< For a case that compares a job's links and ranks. It needs no name.
};

/// What a measurement has spent outside its timing, on inputs and on checks.
struct Overhead {
  double seconds = 0;      ///< A round is cut short when this far exceeds its minimum time.
  double cpu_seconds = 0;  ///< Within run(). It is left out of the CPU time.
};

/// A case that is set up. The harness calls run(1) to warm up, and then rounds of run(n - 1), arm() and
/// run(1), with n growing until a round is long enough. check() follows each round that is reported.
/// Unavailable from any call skips the case; any other exception fails it.
///
/// Only the last iteration of a round is vouched for by that. CheckedCalls builds on it to check them all.
class Measurement {
 public:
  Measurement() = default;
  Measurement(const Measurement&) = delete;
  Measurement& operator=(const Measurement&) = delete;
  virtual ~Measurement() = default;

  /// Does the work `iterations` times, at least once, and returns the seconds that count, by whichever clock
  /// suits. Processes that run a case together must return the same time, since it decides the next n.
  virtual double run(std::int64_t iterations) = 0;
  /// Changes the input and poisons the output, so that only the run that follows can satisfy check().
  virtual void arm() = 0;
  /// Throws WrongResult unless the last run's output is right.
  virtual Findings check() = 0;
  /// The totals so far. Processes that run a case together must agree on its `seconds`.
  virtual Overhead overhead() const { return {}; }
};

struct Case {
  /// Unique and stable, since comparisons match on it.
  std::string name;
  /// Does all the setting up, so that listing cases costs nothing.
  std::function<std::unique_ptr<Measurement>()> prepare{};
  /// Whether the quick suite has the case. The full suite has every case.
  bool quick = false;
  /// If not empty, the case is listed as skipped for this reason.
  std::string skip_reason{};
  Labels labels{};
};

/// What all of this process's threads have used so far.
inline double process_cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// The wall-clock seconds that `iterations` calls of `work` take.
template <class Work>
double time_calls(std::int64_t iterations, Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t i = 0; i < iterations; ++i) work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace wavebench
