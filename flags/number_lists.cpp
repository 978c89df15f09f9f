#include "flags/number_lists.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

// "1024", "1e6" or "2^20".
double read_count(std::string_view text) {
  if (text.starts_with("2^")) return std::exp2(parse_number(text.substr(2)).value_or(NAN));
  return parse_number(text).value_or(NAN);
}

}  // namespace

void read_counts(const std::string& name, const std::string& text, std::int64_t least, std::int64_t most,
                 std::vector<std::int64_t>& list) {
  for (const std::string_view item : split(text, ',')) {
    const double count = read_count(trim(item));
    if (!(count >= static_cast<double>(least) && count <= static_cast<double>(most)) ||
        count != std::floor(count)) {
      throw InputError(name + " takes whole numbers from " + std::to_string(least) + " to " +
                       std::to_string(most) + ", not " + quote(item));
    }
    add_once(list, static_cast<std::int64_t>(count));
  }
}

std::pair<std::string, std::vector<std::int64_t>> read_setting(const std::string& text) {
  constexpr std::int64_t most = std::int64_t{1} << 52;  // A double holds every whole number up to here.
  const std::size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  if (equals == text.npos || !is_plain_name(name)) {
    throw InputError("--set takes NAME=VALUE, such as pass-mib=16, not " + quote(text) +
                     ": 'wavebench info' lists the settings");
  }
  std::vector<std::int64_t> values;
  const std::string list = text.substr(equals + 1);
  try {
    read_counts(name, list, -most, most, values);
  } catch (const InputError&) {
    // The range that counts is the setting's own.
    throw InputError("--set " + name + " takes whole numbers, such as 16 or 2^20, not " + quote(list));
  }
  return {name, values};
}

}  // namespace wavebench
