#include "transform/time_scale.h"

#include <cmath>

#include "core/time_units.h"
#include "core/wording.h"

namespace wavebench {
namespace {

/// A few months may be this much longer or shorter than usual.
bool is_about(double seconds, const TimeUnit& unit) { return std::abs(seconds / unit.seconds - 1) < 0.05; }

/// The largest of which the signal holds a few, or of which a step is a good part. Seconds keep frequencies
/// in hertz.
TimeUnit fitting_unit(double step, std::int64_t samples) {
  constexpr double few = 4;
  constexpr double good_part = 1.0 / 13;
  for (const char* name : {"year", "day", "hour", "minute"}) {
    const TimeUnit unit = find_time_unit(name).value_or(time_units[0]);
    if (step > 1 &&
        (step * static_cast<double>(samples) >= few * unit.seconds || step >= good_part * unit.seconds))
      return unit;
  }
  return {"s", "s", "s", 1};
}

}  // namespace

std::string frequency_unit(const std::string& time_unit) {
  return time_unit == "s" ? "Hz" : "cycles/" + time_unit;
}

std::string unit_of_rate(const std::string& given, double sample_rate,
                         const std::optional<SampleTimes>& times) {
  if (!given.empty()) {
    const auto known = find_time_unit(given);
    return !known ? given : known->seconds == 1 ? "s" : std::string(known->name);
  }
  for (const TimeUnit& unit : time_units) {
    if (times && is_about(times->step * sample_rate, unit)) return std::string(unit.name);
  }
  return "s";
}

std::optional<std::string> rate_note(const std::string& given, double sample_rate, const SampleTimes& times) {
  const auto unit = find_time_unit(given.empty() ? unit_of_rate(given, sample_rate, times) : given);
  if (!unit || is_about(times.step * sample_rate, *unit)) return std::nullopt;
  return "--fs is taken to be " + (given.empty() ? "in hertz" : "per " + std::string(unit->name)) +
         ", though the file's times are " + printed("%.4g", times.step) + " s apart";
}

TimeScale time_scale(std::optional<double> sample_rate, const std::string& unit,
                     const std::optional<SampleTimes>& times, std::int64_t samples) {
  TimeScale scale;
  if (sample_rate) {
    scale = {unit, *sample_rate};
  } else if (times) {
    const TimeUnit fitting = fitting_unit(times->step, samples);
    scale = {std::string(fitting.name), fitting.seconds / times->step};
  }
  const auto known = find_time_unit(scale.unit);
  if (!times || !known || !is_about(times->step * scale.rate, *known)) return scale;
  if (times->first_year && known->seconds == year_seconds) {
    scale.start = *times->first_year;
  } else if (times->first.find_first_not_of("0.,") != std::string::npos) {
    scale.origin = times->first;
  }
  return scale;
}

std::string plural_of(const std::string& unit) {
  const auto known = find_time_unit(unit);
  return known ? std::string(known->plural) : unit == "sample" ? "samples" : unit;
}

}  // namespace wavebench
