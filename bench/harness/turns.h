// A round that is timed in turns, between which `wavebench compare --ab` runs another build.
#pragma once

#include <optional>

#include "bench/harness/rounds.h"
#include "system/conversation.h"

namespace wavebench {

/// Makes the calls that the parent asks for, until it hangs up. Returns nothing if it asked for none.
std::optional<Round> time_turns(Measurement& measurement, const LineToParent& parent);

}  // namespace wavebench
