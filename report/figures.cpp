#include "report/figures.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "results/terminal_table.h"

namespace wavebench::page {
namespace {

// Past this, whole numbers are too long to read.
constexpr double largest_in_full = 1e9;

}  // namespace

std::string seconds_text(double seconds) {
  constexpr double picosecond = 1e-12;
  if (seconds >= largest_in_full || (seconds > 0 && seconds < picosecond)) return number_text(seconds) + " s";
  if (seconds > 0 && seconds < 100 * picosecond) return number_text(seconds / picosecond) + " ps";
  std::string text = format_seconds(seconds);
  if (text.ends_with(" us")) text.replace(text.size() - 2, 1, "µ");
  return text;
}

std::string bytes_text(double bytes) {
  constexpr std::array units{" B", " KiB", " MiB", " GiB", " TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return number_text(bytes) + units[unit];
}

std::string times_text(double ratio) {
  if (ratio < 0.1 || ratio >= 99.95) return number_text(ratio) + "×";
  return printed(ratio < 9.995 ? "%.2f×" : "%.1f×", ratio);
}

std::string change_text(double ratio) {
  if (!(ratio < 3)) return times_text(ratio);
  const std::string size = printed("%.1f%%", 100 * std::abs(ratio - 1));
  if (size == "0.0%") return "0%";
  return (ratio > 1 ? "+" : "−") + size;
}

std::string percent_text(double part) {
  if (part >= 10) return number_text(100 * part) + "%";
  return printed(part < 0.0995 && part > 0 ? "%.1f%%" : "%.0f%%", 100 * part);
}

std::string number_text(double value) {
  if (std::abs(value) >= 100 && std::abs(value) < largest_in_full) return printed("%.0f", value);
  std::string text = printed("%.3g", value);
  if (const std::size_t exponent = text.find('e'); exponent != std::string::npos) {
    if (text[exponent + 2] == '0') text.erase(exponent + 2, 1);
    if (text[exponent + 1] == '+') text.erase(exponent + 1, 1);
  }
  return text;
}

std::string size_text(double count) {
  constexpr int least_exponent = 15;
  int exponent = 0;
  const bool is_power = std::frexp(count, &exponent) == 0.5;
  return is_power && exponent > least_exponent ? "2^" + std::to_string(exponent - 1) : number_text(count);
}

Format rate_format(const std::string& unit) {
  return [unit](double rate) {
    return rate < 1 || rate >= 1e18 ? number_text(rate) + " " + unit : format_rate(rate, unit);
  };
}

std::string without_trailing_zeros(std::string figure) {
  const std::size_t point = figure.find('.');
  if (point == std::string::npos) return figure;
  const std::size_t end = std::min(figure.find_first_not_of("0123456789", point + 1), figure.size());
  const std::size_t last = figure.find_last_not_of('0', end - 1);
  const std::size_t keep = last == point ? point : last + 1;
  return figure.erase(keep, end - keep);
}

std::string threads_text(double threads) {
  return number_text(threads) + (threads == 1 ? " thread" : " threads");
}

std::string join_given(std::vector<std::string> parts, const char* separator) {
  std::erase(parts, "");
  return join(parts, separator);
}

std::string abridged(const std::string& text, std::size_t most) {
  if (text.size() <= most) return text;
  std::size_t end = std::min(text.rfind(' ', most), most);
  while (end > 0 && first_character(text.substr(end)).bytes == 0) --end;  // Within a character.
  return text.substr(0, end) + "…";
}

std::string list_text(std::vector<std::string> items, std::size_t most) {
  if (items.size() > most + 1) {
    const std::size_t more = items.size() - most;
    items.resize(most);
    items.push_back(std::to_string(more) + " more");
  }
  if (items.size() < 2) return join(items, "");
  const std::string last = items.back();
  items.pop_back();
  return join(items, ", ") + " and " + last;
}

}  // namespace wavebench::page
