#include "core/axis_ticks.h"

#include <algorithm>
#include <cmath>

#include "core/wording.h"

namespace wavebench {

std::vector<double> linear_ticks(double low, double high, int most, double least_step) {
  const double decade = std::pow(10, std::floor(std::log10(std::max(high / most - low / most, least_step))));
  if (!std::isnormal(decade)) return {low, high};
  std::vector<double> ticks;
  for (const double lead : {1, 2, 5, 10, 20}) {
    const double step = lead * decade;
    if (step < least_step) continue;
    const double first = std::ceil(low / step);
    ticks.clear();
    for (int i = 0; i <= most && (first + i) * step <= high; ++i) ticks.push_back((first + i) * step);
    if (std::ssize(ticks) <= most) break;
  }
  return ticks;
}

std::vector<double> log_ticks(double low, double high, int most) {
  constexpr std::size_t fewest = 3;  // Two ticks do not show that an axis is logarithmic.
  const auto first = static_cast<int>(std::floor(std::log10(low)));
  const auto last = static_cast<int>(std::ceil(std::log10(high)));
  const auto multiples = [&](std::initializer_list<double> leads, int stride) {
    std::vector<double> ticks;
    for (int decade = first; decade <= last; ++decade) {
      for (const double lead : leads) {
        const double tick = lead * std::pow(10, decade);
        if (decade % stride == 0 && tick >= low && tick <= high) ticks.push_back(tick);
      }
    }
    return ticks;
  };
  std::vector<double> ticks = multiples({1, 2, 5}, 1);
  if (ticks.size() < fewest) return linear_ticks(low, high, most);
  if (std::ssize(ticks) > most && multiples({1}, 1).size() < fewest) ticks = multiples({1, 3}, 1);
  for (int stride = 1; std::ssize(ticks) > most; ++stride) ticks = multiples({1}, stride);
  return ticks;
}

std::string tick_label(double value) {
  std::string text = printed("%.8g", value);
  const auto exponent = text.find('e');
  if (exponent == std::string::npos) return text;
  return text.substr(0, exponent + 1) + std::to_string(std::stoi(text.substr(exponent + 1)));
}

}  // namespace wavebench
