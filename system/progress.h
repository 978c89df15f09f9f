#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace wavebench {

/// Shows on standard error how far long work has come: one line that a terminal rewrites, or a line now and
/// then in a log. Quick work shows nothing.
class Progress {
 public:
  Progress(std::string label, std::int64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void update(std::int64_t done, std::string_view detail = {});
  /// Erases the line from a terminal, so that something else can be printed.
  void clear() noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  std::int64_t total_;
  bool on_terminal_;
  bool line_is_open_ = false;
  Clock::time_point start_;
  Clock::time_point next_report_;
};

}  // namespace wavebench
