#include "flags/number_lists.h"

#include <cmath>
#include <set>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {
namespace {

// "1024", "1e6" or "2^20".
double read_count(std::string_view text) {
  if (text.starts_with("2^")) return std::exp2(parse_number(text.substr(2)).value_or(NAN));
  return parse_number(text).value_or(NAN);
}

// A count, or one such as "4K", "4k" or "4KiB".
double read_scaled_count(std::string_view text) {
  const std::string word = lower_case(trim(text));
  const std::size_t at = word.find_first_of("kmg");
  if (at == word.npos) return read_count(word);
  if (at + 1 != word.size() && word.substr(at + 1) != "ib") return NAN;
  const int power = word[at] == 'k' ? 10 : word[at] == 'm' ? 20 : 30;
  return std::ldexp(read_count(word.substr(0, at)), power);
}

}  // namespace

std::vector<std::int64_t> read_sizes(const std::string& name, const std::string& text, std::int64_t most) {
  // Each size makes dozens of cases, whose names must fit on one command line.
  constexpr std::size_t most_sizes = 128;
  std::set<std::int64_t> sizes;
  for (const std::string_view item : split(text, ',')) {
    const auto read_end = [&](std::string_view end) {
      const double size = read_scaled_count(end);
      if (size != std::floor(size))
        throw InputError(name + " takes whole numbers and ranges, such as 2,6 or 8:4K, not " + quote(item));
      if (size < 1 || size > static_cast<double>(most))
        throw InputError(name + " must be at least 1 and at most " + std::to_string(most) + ", not " +
                         quote(end));
      return static_cast<std::int64_t>(size);
    };
    const std::size_t colon = item.find(':');
    const std::int64_t first = read_end(item.substr(0, colon));
    const std::int64_t last = colon == item.npos ? first : read_end(item.substr(colon + 1));
    if (last < first) throw InputError(name + " takes a range from small to large, not " + quote(item));
    for (std::int64_t size = first; size < last; size *= 2) sizes.insert(size);
    sizes.insert(last);
    if (sizes.size() > most_sizes)
      throw InputError(name + " takes at most " + std::to_string(most_sizes) + " values");
  }
  return {sizes.begin(), sizes.end()};
}

std::vector<std::int64_t> read_message_sizes(const std::string& text) {
  return read_sizes("--bytes", text, std::int64_t{1} << 30);  // MPI 3 counts in ints.
}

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
