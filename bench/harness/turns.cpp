// The question is `turn`, with the number of calls that warm the caches and the number to time. The answer is
// `turn`, with the seconds that were timed, and those for which threads waited for a processor meanwhile.
// Builds of any two releases must understand each other, so both may only gain words at the end.
#include "bench/harness/turns.h"

#include <cmath>

#include "core/text.h"
#include "system/processor_waits.h"

namespace wavebench {

std::optional<Round> time_turns(Measurement& measurement, const LineToParent& parent) {
  Round round;
  ProcessorWaits waits;
  while (const std::optional<ChildMessage> question = parent.hear()) {
    const std::int64_t warming = std::llround(question->number(0));
    const std::int64_t calls = std::llround(question->number(1));
    waits.seconds_since_last_asked();
    if (warming > 0) measurement.run(warming);
    const Round turn = calls > 0 ? time_part_of_round(measurement, calls) : Round{};
    const double waited = waits.seconds_since_last_asked();
    round += turn;
    parent.answer({"turn", {format_number(turn.seconds), format_number(waited)}});
  }
  if (round.iterations == 0) return std::nullopt;
  return end_round(measurement, round);
}

}  // namespace wavebench
