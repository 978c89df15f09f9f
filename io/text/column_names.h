// What a column's name says that it holds.
#pragma once

#include <string>

#include "io/text/text_table.h"

namespace wavebench {

enum class Name {
  time,        ///< "date" or "time (s)", but not "day_temperature".
  with_time,   ///< It has such a word, as "Trade Date" does.
  short_time,  ///< "t" or "x". These may name the values as well.
  period,      ///< A time, or a part of the calendar such as "quarter".
  counter,     ///< "id" or "index".
  series,      ///< "sensor_id" or "Ticker".
  unit         ///< "units" or "currency".
};

/// Whether any of its names is of that kind.
bool is_named(const TextColumn& column, Name kind);

/// Whether a column of times or row numbers might be called this.
bool is_time_name(const std::string& name);

}  // namespace wavebench
