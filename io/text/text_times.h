#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wavebench {

/// Watches a column of times for the first sign that rows are missing or out of order. It reads numbers,
/// times of day, and dates that start with the year or are written 31.12.2024. A time may repeat, as a coarse
/// one does.
class TimeSteps {
 public:
  void add(std::string_view cell, std::int64_t line);
  /// Whether a missing row would have shown: every time could be read, and none repeated.
  bool would_show_a_gap() const { return last_.has_value() && is_readable_ && !has_repeated_; }
  /// Empty if the steps were even.
  const std::string& note() const { return note_; }

 private:
  struct Time {
    double value;
    std::string text;
    std::int64_t line;
  };

  void jumped(const Time& from, const Time& to);

  bool is_readable_ = true;
  bool has_repeated_ = false;
  std::optional<Time> last_;
  std::optional<Time> before_;
  double step_ = 0;  ///< From before_ to last_.
  std::string note_;
};

}  // namespace wavebench
