#include "io/times/time_forms.h"

// English names, read by the library itself: through GCC 12's locales, it loses the PM.
#define ONLY_C_LOCALE 1
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"  // Of seconds that it uses only if they were read.
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <charconv>
#include <cmath>
#include <istream>

#include "core/time_units.h"
#include "core/wording.h"
#include "io/text/text_cells.h"

namespace wavebench {
namespace {

using Fields = date::fields<std::chrono::nanoseconds>;

// Each '-' stands for any one of `date_separators`.
constexpr const char* date_patterns[] = {
    "%m-%d-%y", "%d-%m-%y", "%y-%m-%d", "%Y-%m-%d",    "%m-%d-%Y",    "%d-%m-%Y",
    "%d-%b-%y", "%d-%b-%Y", "%b-%d-%Y", "%Y-%b-%d",    "%d%b%Y",      "%Y-%m",
    "%m-%Y",    "%Y-%b",    "%b-%Y",    "%b-%y",       "%Y-%j",       "%b-%d",
    "%d-%b",    "%m-%d",    "%d-%m",    "%a-%d-%b-%Y", "%a-%b-%d-%Y", "%a-%b-%d-%T-%Y"};
constexpr const char* date_separators[] = {"-", "/", ".", "%n"};
constexpr const char* clock_patterns[] = {"%T",    "%R",       "%I:%M:%S %p", "%I:%M %p",
                                          "%I %p", "%H %M %S", "%H %M",       "%H"};
// Hours ahead of UTC. Any other name is taken to be the same in every row.
constexpr std::pair<std::string_view, int> zone_names[] = {
    {"EST", -5}, {"EDT", -4}, {"CST", -6}, {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8},  {"PDT", -7},
    {"BST", 1},  {"WEST", 1}, {"CET", 1},  {"CEST", 2}, {"EET", 2},  {"EEST", 3}, {"AEST", 10}, {"AEDT", 11}};

/// Takes what `pattern` describes from the front of `text`.
bool take(std::string_view& text, const char* pattern, Fields& fields,
          std::chrono::minutes* offset = nullptr) {
  struct Bytes : std::streambuf {
    using std::streambuf::egptr, std::streambuf::gptr, std::streambuf::setg;
  };
  thread_local Bytes bytes;
  thread_local std::istream stream(&bytes);  // Making one costs more than reading a date.
  char* const begin = const_cast<char*>(text.data());
  bytes.setg(begin, begin, begin + text.size());
  stream.clear();
  fields = {};
  if (date::from_stream(stream, pattern, fields, static_cast<std::string*>(nullptr), offset).fail())
    return false;
  text = {bytes.gptr(), bytes.egptr()};
  return true;
}

double seconds_in(const Fields& fields) {
  return std::chrono::duration<double>(fields.tod.to_duration()).count();
}

/// Ahead of UTC, from nothing, "Z", "CET", "+01", "+0100" or "UTC+01:00".
std::optional<double> zone_seconds(std::string_view text) {
  const std::string_view name = text.substr(0, text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
  if (name == "AM" || name == "PM") return std::nullopt;
  if (name == text) {
    const auto* known = std::ranges::find(zone_names, name, &std::pair<std::string_view, int>::first);
    return known == std::end(zone_names) ? 0 : 3600 * known->second;
  }
  // The sign is taken here: given a minus and then no offset, the library overflows.
  text = trim_cell(text.substr(name.size()));
  if (text.find_first_of("+-") != 0 || text.find_first_of("0123456789") != 1) return std::nullopt;
  for (const char* pattern : {"%Ez", "%z"}) {
    std::string_view rest = text.substr(1);
    Fields fields;
    std::chrono::minutes offset{};
    if (take(rest, pattern, fields, &offset) && rest.empty())
      return (text[0] == '-' ? -60 : 60) * offset.count();
  }
  return std::nullopt;
}

/// Since midnight in UTC.
std::optional<double> clock_seconds(std::string_view text) {
  for (const char* pattern : clock_patterns) {
    std::string_view rest = text;
    Fields fields;
    if (!take(rest, pattern, fields) || fields.tod.minutes().count() > 59) continue;
    if (const auto zone = zone_seconds(trim_cell(rest))) return seconds_in(fields) - *zone;
  }
  return std::nullopt;
}

std::optional<double> number_in(std::string_view text) {
  const char mark = text.find(',') == text.npos ? '.' : ',';
  auto number = parse_cell(text, mark);
  if (!number) number = parse_cell(split_unit(text).number, mark);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

/// A spreadsheet may write 20240131 as it does any number, such as 20240131.0.
std::string without_format(std::string_view text) {
  const auto number = has_only_digits(text) ? std::nullopt : number_in(text);
  return number && *number == std::floor(*number) ? printed("%.0f", *number) : std::string(text);
}

}  // namespace

std::optional<long double> TimeForm::read(std::string_view text) const {
  if (!pattern) {
    std::int64_t whole = 0;  // Nanoseconds since 1970 have more digits than a double.
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
    if (error == std::errc{} && end == text.data() + text.size()) return whole;
    return number_in(text);
  }
  std::string plain;  // "May  1, 1950 12:00:00,5" becomes "May 1 1950 12:00:00.5".
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] != ',' && text[i] != ' ') || text.substr(i + 1, 1) != " ")
      plain += text[i] == ',' ? '.' : text[i];
  }
  if (pattern->starts_with("%Y%m")) plain = without_format(text);
  std::string_view rest = plain;
  if (pattern->empty()) return clock_seconds(rest);
  Fields fields;
  if (!take(rest, pattern->c_str(), fields)) return std::nullopt;
  const date::year_month_day& ymd = fields.ymd;
  const date::year_month_day day{ymd.year().ok() ? ymd.year() : date::year(year), ymd.month(),
                                 pattern->find_first_of("dj") == pattern->npos ? date::day(1) : ymd.day()};
  // Without a mark before the clock, "2024-13" would be January at 3 o'clock.
  const bool is_marked = rest.find_first_of("T_ ") == 0;
  if (!day.ok() || day.year() < date::year(1000) || !(rest.empty() || is_marked || *pattern == "%Y%m%d"))
    return std::nullopt;
  const long double midnight =
      static_cast<long double>(date::sys_days(day).time_since_epoch().count()) * day_seconds;
  if (rest.empty()) return midnight + seconds_in(fields);
  const auto clock = clock_seconds(trim_cell(rest.substr(is_marked ? 1 : 0)));
  return clock ? std::optional(midnight + *clock) : std::nullopt;
}

std::vector<TimeForm> forms_of(std::string_view text) {
  std::vector<TimeForm> forms;
  const auto add = [&](const TimeForm& form) {
    if (form.read(text)) forms.push_back(form);
  };
  const std::size_t digits = (without_format(text) + " ").find_first_not_of("0123456789");
  if (digits >= 6 && digits % 2 == 0) add({digits == 6 ? "%Y%m" : "%Y%m%d"});
  add({});
  if (!forms.empty() && text.find(' ') == text.npos) return forms;
  for (const std::string_view generic : date_patterns) {
    for (const char* separator : date_separators) {
      std::string pattern;
      for (const char c : generic) pattern += c == '-' ? std::string(separator) : std::string{c};
      if (generic.find_first_of("yY") != generic.npos) {
        add({pattern, generic.find('y') == generic.npos ? 0 : 36525 * day_seconds});
      } else {
        add({pattern, 365 * day_seconds, 2001});
        add({pattern, 366 * day_seconds, 2000});
      }
    }
  }
  add({"", day_seconds});
  return forms;
}

}  // namespace wavebench
