// Times one case in two live programs, which take short turns. Whatever slows the machine for longer than a
// turn then slows both alike. bench/harness/turns.cpp is the programs' side.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "compare/rank_tests.h"
#include "system/child_process.h"

namespace wavebench {

struct TurnSettings {
  double turn_seconds = 0.00025;  ///< With the checks between calls. A turn has at least one call.
  double min_seconds = 0.01;      ///< The least that the slower program is timed for.
};

struct Turn {
  std::int64_t calls = 1;
  double seconds = 0;          ///< Of the calls.
  double waited_seconds = 0;   ///< For a processor, summed over threads, during the calls or between them.
  double elapsed_seconds = 0;  ///< With what was done between the calls.
};

/// The mean time of a call. A turn that was slower than the least disturbed half of the turns is excused the
/// difference, but never more than it waited. So another program's time is left out, and a rare slow call is
/// not.
double mean_call_seconds(std::vector<Turn> turns);

/// Has a program set its case up. False if it takes no turns, or ended.
bool get_ready(const Ask& program);

struct AlternatedTimes {
  std::array<double, 2> seconds{};  ///< Each program's mean_call_seconds.
  /// The median logarithm of a turn of the second program over the first's before it. Interrupts do not move
  /// it, but nor do rare slow calls.
  double typical_log_ratio = 0;
};

/// Times two ready programs, and gives nothing if one ends. Both make the same number of calls. They
/// go on for at least `setup_seconds` by `clock`, since more turns are then cheaper than more launches.
std::optional<AlternatedTimes> alternate(const std::array<Ask, 2>& programs, const TurnSettings& settings,
                                         const std::function<double()>& clock, double setup_seconds);

/// Of the false-alarm rate. Typical turns are so steady that they need little of it.
inline constexpr double share_of_means = 0.9;

/// One result from the tests of many pairs' means and of their typical turns, which share the false-alarm
/// rate. The typical turns count only where they confirm a change beyond `margin` that
/// the means suggest.
Shift sharpened(const Shift& means, const Shift& typical, double margin);

}  // namespace wavebench
