// Gates on named counters, such as allocations or peak memory.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "compare/comparison.h"

namespace wavebench {

/// For a message about a `--counter` whose end is mistyped.
inline constexpr const char* counter_direction_hint =
    "a direction is written :lower-is-worse or :higher-is-worse";

/// Whether the counter's name, in small letters, contains one of the words.
bool mentions(std::string_view counter, std::initializer_list<const char*> words);

/// Whether a counter of that name is work over time, such as `items_per_second`, so that lower is worse.
bool is_rate(std::string_view counter);

/// Whether it is a rate or a time, which no machine repeats exactly.
bool is_timed(std::string_view counter);

/// Throws InputError, naming the counters that there are, if a rule matches cases and none has its counter.
void check_counters_exist(const std::vector<Entry>& base, const std::vector<Entry>& next,
                          const CompareOptions& options);

/// Judges each counter that the comparison's rules name, in each of its cases. If it is interleaved, the two
/// sides' launches of a case are pairs, in order.
std::vector<CounterComparison> compare_counters(const Comparison& comparison, const std::vector<Entry>& base,
                                                const std::vector<Entry>& next);

}  // namespace wavebench
