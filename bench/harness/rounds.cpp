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

Round& Round::operator+=(const Round& more) {
  iterations += more.iterations;
  seconds += more.seconds;
  cpu_seconds += more.cpu_seconds;
  overhead_seconds += more.overhead_seconds;
  return *this;
}

Round time_part_of_round(Measurement& measurement, std::int64_t iterations) {
  const Overhead before = measurement.overhead();
  const double cpu_start = process_cpu_seconds();
  const double seconds = measurement.run(iterations);
  const double cpu_seconds = process_cpu_seconds() - cpu_start;
  const Overhead after = measurement.overhead();
  return {.iterations = iterations,
          .seconds = seconds,
          .cpu_seconds = std::max(0.0, cpu_seconds - (after.cpu_seconds - before.cpu_seconds)),
          .overhead_seconds = after.seconds - before.seconds};
}

Round end_round(Measurement& measurement, Round so_far) {
  so_far.overhead_seconds -= measurement.overhead().seconds;
  measurement.arm();
  so_far.overhead_seconds += measurement.overhead().seconds;
  so_far += time_part_of_round(measurement, 1);
  if (!std::isfinite(so_far.seconds) || so_far.seconds <= 0)
    throw Error("its clock gave " + format_number(so_far.seconds) + " s");
  return so_far;
}

Round time_round(Measurement& measurement, std::int64_t iterations) {
  return end_round(measurement, iterations > 1 ? time_part_of_round(measurement, iterations - 1) : Round{});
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
