#include "io/text/column_names.h"

#include <re2/re2.h>

#include <algorithm>

namespace wavebench {
namespace {

/// One of the words, and then at most a unit or "_id".
std::string whole_name(const std::string& words) {
  return "(?i)^(" + words + R"()([^a-z].{0,3}|\s*[(\[].*)?$)";
}

std::string within_name(const std::string& words) { return "(?i)(^|[^a-z])(" + words + ")($|[^a-z])"; }

bool is_of_kind(const std::string& name, Name kind) {
  constexpr const char* times =
      "time|timestamp|epoch|datetime|date|year|yr|month|mon|day|hour|minute|second|zeit|datum|temps|tiempo";
  // In the order of Name.
  static const RE2 patterns[] = {
      {whole_name(times)},
      {within_name(times)},
      {whole_name("t|x|s|ts|sec|seconds|ms|millis|micros|elapsed")},
      {whole_name(std::string("quarter|season|week|weekday|period|") + times)},
      {whole_name("n|i|id|no|nr|index|sample|record|row|frame|unnamed")},
      {"(?i)^((sensor|station|site|device|channel|series|subject)[ _]?(id|no|name|code)?|"
       "id|symbol|ticker|topic|tag|variable|parameter|metric)$"},
      {"(?i)^(units?|uom|currency)$"}};
  return RE2::PartialMatch(name, patterns[static_cast<int>(kind)]);
}

}  // namespace

bool is_named(const TextColumn& column, Name kind) {
  return std::ranges::any_of(column.names, [&](const std::string& name) { return is_of_kind(name, kind); });
}

bool is_time_name(const std::string& name) {
  return is_of_kind(name, Name::time) || is_of_kind(name, Name::short_time) ||
         is_of_kind(name, Name::counter);
}

}  // namespace wavebench
