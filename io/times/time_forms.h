// The ways in which a time may be written. Howard Hinnant's date library reads them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavebench {

struct TimeForm {
  /// For date::parse. A time of day and a zone may follow it. Unset for a plain number.
  std::optional<std::string> pattern{};
  double cycle = 0;  ///< The seconds after which it starts again, as a time of day does. 0: never.
  int year = 1970;   ///< For a date that has none.

  /// In seconds since 1970, or the number itself.
  std::optional<long double> read(std::string_view text) const;
};

/// Those that can read `text`. There are several for 01/02/2024.
std::vector<TimeForm> forms_of(std::string_view text);

}  // namespace wavebench
