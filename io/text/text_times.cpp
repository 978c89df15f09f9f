#include "io/text/text_times.h"

#include <charconv>
#include <chrono>
#include <cmath>
#include <utility>

#include "io/text/text_cells.h"

namespace wavebench {
namespace {

constexpr double day_seconds = 86400;

std::optional<double> parse_either_mark(std::string_view cell) {
  return parse_cell(cell, cell.find(',') == std::string_view::npos ? '.' : ',');
}

/// Takes a number of at most four digits from the front of `text`.
std::optional<unsigned> take_field(std::string_view& text) {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end - text.data() > 4) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return value;
}

std::optional<unsigned> take_field_after(char separator, std::string_view& text) {
  if (!text.starts_with(separator)) return std::nullopt;
  text.remove_prefix(1);
  return take_field(text);
}

/// Seconds, from 12:30 or 12:30:15.25, with or without a Z.
std::optional<double> parse_clock(std::string_view text) {
  if (text.ends_with('Z')) text.remove_suffix(1);
  const auto hours = take_field(text);
  const auto minutes = take_field_after(':', text);
  const auto seconds = text.starts_with(':') ? parse_either_mark(text.substr(1)) : std::nullopt;
  if (!hours || !minutes || (!text.empty() && !seconds)) return std::nullopt;
  return (*hours * 60.0 + *minutes) * 60 + seconds.value_or(0);
}

/// Seconds, from 2024-12, 2024-12-31, 2024/12/31 or 31.12.2024, with or without a time of day.
std::optional<double> parse_date(std::string_view text) {
  constexpr unsigned least_year = 1000;
  auto year = take_field(text);
  if (!year || text.find_first_of("-/.") != 0) return std::nullopt;
  const char separator = text[0];
  const auto month = take_field_after(separator, text);
  auto day = text.empty() ? std::optional(1U) : take_field_after(separator, text);
  if (!month || !day) return std::nullopt;
  if (separator == '.' && *year < least_year) std::swap(year, day);
  if (*year < least_year || *month > 12 || *day > 31) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(*year)),
                                         std::chrono::month(*month), std::chrono::day(*day)};
  const auto clock = text.empty() ? std::optional(0.0) : parse_clock(text.substr(1));
  if (!date.ok() || !clock) return std::nullopt;
  return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) * day_seconds + *clock;
}

}  // namespace

void TimeSteps::add(std::string_view cell, std::int64_t line) {
  // A missing row doubles a step. Rounding, jitter and the lengths of months change it by less.
  constexpr double most_growth = 1.75;
  if (!note_.empty()) return;
  std::optional<double> value;
  std::optional<double> clock;
  if (is_readable_) {
    // Failing to read a number is slow, and none has a colon before its comment.
    if (cell.find(':') >= cell.find('#')) value = parse_either_mark(cell);
    if (!value) value = clock = parse_clock(cell);
    if (!value) value = parse_date(cell);
  }
  // Asked last, since it costs more than reading a time. NaN reads as a number.
  if ((!value || std::isnan(*value)) && is_missing(cell)) {
    note_ = "line " + std::to_string(line) + " has no time, yet its value was taken for a sample";
    return;
  }
  is_readable_ = value.has_value();
  if (!value) return;

  Time time{*value, std::string(cell), line};
  if (last_) {
    double step = time.value - last_->value;
    if (clock && step < -day_seconds / 2) step += day_seconds;  // Past midnight.
    has_repeated_ = has_repeated_ || step == 0;
    if (step == 0) return;
    if (before_ && step / step_ > 0 && step_ / step > most_growth) return jumped(*before_, *last_);
    if (before_ && (step / step_ < 0 || step / step_ > most_growth)) return jumped(*last_, time);
    step_ = step;
  }
  before_ = std::exchange(last_, std::move(time));
}

void TimeSteps::jumped(const Time& from, const Time& to) {
  note_ = "the times jump from " + quote_cell(from.text) + " to " + quote_cell(to.text) + " at line " +
          std::to_string(to.line) + ", yet the samples are taken to be evenly spaced";
}

}  // namespace wavebench
