// The question is `turn`, with the number of calls that warm the caches and the number to time. The answer is
// `turn`, with the seconds that were timed, those for which threads waited for a processor meanwhile, and
// those that the timed calls took with their inputs and checks. Builds of any two releases must understand
// each other, so both may only gain words at the end.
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
    waits.restart();
    if (warming > 0) measurement.run(warming);
    Round turn;
    const double elapsed =
        time_calls(calls > 0 ? 1 : 0, [&] { turn = time_part_of_round(measurement, calls); });
    const double waited = waits.seconds();
    round += turn;
    parent.answer({"turn", {format_number(turn.seconds), format_number(waited), format_number(elapsed)}});
  }
  if (round.iterations == 0) return std::nullopt;
  return end_round(measurement, round);
}

}  // namespace wavebench
