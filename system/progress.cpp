#include "system/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "core/text.h"

namespace wavebench {
namespace {

using namespace std::chrono_literals;

// Work that ends sooner needs no reassurance. A terminal may then change as fast as it can be read, while a
// log should stay short.
constexpr auto quiet_start = 1s;
constexpr auto terminal_interval = 200ms;
constexpr auto log_interval = 5000ms;

constexpr const char* erase_line = "\r\033[K";

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string duration_text(double seconds) {
  if (seconds < 100) return std::to_string(std::llround(std::ceil(seconds))) + " s";
  return std::to_string(std::llround(seconds / 60)) + " min";
}

}  // namespace

Progress::Progress(std::string label, std::int64_t total)
    : label_(std::move(label)),
      total_(std::max<std::int64_t>(total, 1)),
      on_terminal_(isatty(STDERR_FILENO) == 1),
      start_(Clock::now()),
      next_report_(start_ + quiet_start) {}

void Progress::update(std::int64_t done, std::string_view detail) {
  const auto now = Clock::now();
  if (now < next_report_ || done >= total_) return;
  next_report_ = now + (on_terminal_ ? terminal_interval : log_interval);

  const double share = static_cast<double>(done) / static_cast<double>(total_);
  const double elapsed = std::chrono::duration<double>(now - start_).count();
  std::string text = label_ + ": " + std::to_string(static_cast<int>(100 * share)) + "%";
  if (done > 0) text += ", about " + duration_text(elapsed * (1 - share) / share) + " left";
  if (!detail.empty()) text += " (" + escape_controls(detail) + ")";
  // A line that wrapped could not be erased.
  text = on_terminal_ ? erase_line + text.substr(0, terminal_width() - 1) : text + "\n";
  std::fputs(text.c_str(), stderr);
  line_is_open_ = on_terminal_;
}

void Progress::clear() noexcept {
  if (line_is_open_) std::fputs(erase_line, stderr);
  line_is_open_ = false;
}

}  // namespace wavebench
