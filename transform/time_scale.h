// The unit in which a transform's times and frequencies are given.
#pragma once

#include <optional>
#include <string>

#include "io/signal_file.h"

namespace wavebench {

/// "Hz" for "s", and otherwise such as "cycles/year".
std::string frequency_unit(const std::string& time_unit);

/// The unit that a sample rate counts in: the one `given`, or else the one that makes it agree with the
/// file's times, as years do for a rate of 12 and monthly dates, or else "s".
std::string unit_of_rate(const std::string& given, double sample_rate,
                         const std::optional<SampleTimes>& times);

/// If the times do not have that many samples in the rate's unit. Nothing for a unit that is not known.
std::optional<std::string> rate_note(const std::string& given, double sample_rate, const SampleTimes& times);

/// How a picture measures time.
struct TimeScale {
  std::string unit = "sample";
  double rate = 1;       ///< The input's samples in one unit.
  double start = 0;      ///< The time of the first sample.
  std::string origin{};  ///< If that is 0, the date for which it stands.
};

/// From the sample rate in `unit` or, without one, from the file's times.
TimeScale time_scale(std::optional<double> sample_rate, const std::string& unit,
                     const std::optional<SampleTimes>& times, std::int64_t samples);

/// "years" for "year". A unit that is not known stays as it is.
std::string plural_of(const std::string& unit);

}  // namespace wavebench
