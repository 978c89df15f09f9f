#include "bench/harness/rounds.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace wavebench {
namespace {

// A new input and a check can take a million times as long as a call that does next to nothing. So a round is
// also long enough once they have taken this many times its minimum.
constexpr double most_overhead = 4;
// Aiming a little high spares most cases another round.
constexpr double margin = 1.25;
constexpr double most_growth = 100;
constexpr double most_iterations = 1e9;
// A few iterations that met one stall of the machine would fill the minimum time, and be reported.
constexpr double stalled = 10;

double mean_of(const Round& round) { return round.seconds / static_cast<double>(round.iterations); }

}  // namespace

Round time_round(Measurement& measurement, std::int64_t iterations) {
  Round round{.iterations = iterations};
  const Overhead before = measurement.overhead();
  const auto run = [&](std::int64_t count) {
    round.cpu_seconds -= process_cpu_seconds();
    round.seconds += measurement.run(count);
    round.cpu_seconds += process_cpu_seconds();
  };
  if (iterations > 1) run(iterations - 1);
  measurement.arm();
  run(1);
  if (!std::isfinite(round.seconds) || round.seconds <= 0)
    throw Error("its clock gave " + format_number(round.seconds) + " s");
  const Overhead after = measurement.overhead();
  round.overhead_seconds = after.seconds - before.seconds;
  round.cpu_seconds = std::max(0.0, round.cpu_seconds - (after.cpu_seconds - before.cpu_seconds));
  return round;
}

Round time_long_round(Measurement& measurement, Round before, double min_seconds) {
  for (std::int64_t iterations = before.iterations;;) {
    Round round = time_round(measurement, iterations);
    const auto share_done = [&] {
      return std::max(round.seconds, round.overhead_seconds / most_overhead) / min_seconds;
    };
    if (share_done() >= 1 && mean_of(round) > stalled * mean_of(before))
      round = time_round(measurement, iterations);
    const auto count = static_cast<double>(iterations);
    if (share_done() >= 1 || count >= most_iterations) return round;
    iterations = std::llround(
        std::min(std::ceil(count * std::min(margin / share_done(), most_growth)), most_iterations));
    before = round;
  }
}

}  // namespace wavebench
