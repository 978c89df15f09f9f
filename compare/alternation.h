// Times one case in two live programs, which take short turns. Whatever slows the machine for longer than a
// turn then slows both alike. bench/harness/turns.cpp is the programs' side.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "system/child_process.h"

namespace wavebench {

struct TurnSettings {
  double turn_seconds = 0.001;  ///< With the checks between calls. A turn has at least one call.
  double min_seconds = 0.01;    ///< The least that the slower program is timed for.
};

struct Turn {
  std::int64_t calls = 1;
  double seconds = 0;         ///< Of the calls.
  double waited_seconds = 0;  ///< For a processor, summed over threads, during the calls or between them.
};

/// The mean time of a call. A turn that was slower than the least disturbed half of the turns is excused the
/// difference, but never more than it waited. So another program's time is left out, and a rare slow call is
/// not.
double mean_call_seconds(std::vector<Turn> turns);

/// Has a program set its case up. False if it takes no turns, or ended.
bool get_ready(const Ask& program);

/// Each ready program's mean_call_seconds, or nothing if one ended. Both make the same number of calls. They
/// go on for at least `setup_seconds` by `clock`, since more turns are then cheaper than more launches.
std::optional<std::array<double, 2>> alternate(const std::array<Ask, 2>& programs,
                                               const TurnSettings& settings,
                                               const std::function<double()>& clock, double setup_seconds);

}  // namespace wavebench
