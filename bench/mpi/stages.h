// Tells the watchdog how far this rank has come, so that the one which holds the others up can be named.
#pragma once

#include <algorithm>
#include <cstdint>

#include "mpi/watchdog.h"

namespace wavebench {

namespace detail {
inline std::int64_t stages_entered = 0;
}

/// Within a stage, a rank that waits for another must not give a lower `step` than that one.
inline void note_progress(const char* place, std::int64_t step = 0) {
  constexpr std::int64_t steps = 1 << 24;
  mpi::Watchdog::at(place, detail::stages_entered * steps + std::min(step, steps - 1));
}

/// Every rank must enter the same stages, in the same order.
inline void enter_stage(const char* place) {
  ++detail::stages_entered;
  note_progress(place);
}

}  // namespace wavebench
