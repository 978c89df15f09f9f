// From a case to an entry of a result file, or to its reason for having none.
#pragma once

#include <cstdint>
#include <functional>

#include "bench/harness/rounds.h"

namespace wavebench {

/// Takes the step, unless the case already has a reason. Unavailable skips the case, and any other exception
/// fails it. Throws Error if the machine is in trouble.
void attempt_case(const Case& item, ResultFile& results, const std::function<void()>& step);

/// Lists the engine of the case of that name among the GPU engines, if the labels say that it is one.
void note_device(const std::string& name, const Labels& labels, ResultFile& results);

/// `findings` are those of `round`. `first_seconds` is the time of the warm-up.
Entry entry_of(const Case& item, const Round& round, Findings findings, double first_seconds);

/// Sets the case up in this process, warms it up, and adds one checked round to the results.
void launch_case(const Case& item, double min_seconds, std::int64_t launch, ResultFile& results);

}  // namespace wavebench
