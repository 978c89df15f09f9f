#include "transform/picture/axis_ticks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace wavebench {

std::vector<double> linear_ticks(double low, double high, int most, double least_step) {
  const double wanted = std::max(high / most - low / most, least_step);
  const double decade = std::pow(10, std::floor(std::log10(wanted)));
  if (!std::isnormal(decade)) return {low, high};
  const double digits = wanted / decade;
  const double step = decade * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
  std::vector<double> ticks;
  for (int i = 0; i <= most; ++i) {
    const double tick = (std::ceil(low / step) + i) * step;
    if (tick <= high) ticks.push_back(tick);
  }
  return ticks;
}

std::vector<double> log_ticks(double low, double high, int most) {
  constexpr std::size_t fewest = 4;
  const auto first = static_cast<int>(std::floor(std::log10(low)));
  const auto last = static_cast<int>(std::ceil(std::log10(high)));
  const auto multiples = [&](std::initializer_list<double> factors, int stride) {
    std::vector<double> ticks;
    for (int decade = first; decade <= last; ++decade) {
      for (const double factor : factors) {
        const double tick = factor * std::pow(10, decade);
        if (decade % stride == 0 && tick >= low && tick <= high) ticks.push_back(tick);
      }
    }
    return ticks;
  };
  std::vector<double> ticks = multiples({1, 2, 5}, 1);
  if (ticks.size() < fewest) return linear_ticks(low, high, most * 2 / 3);
  for (int stride = 1; std::ssize(ticks) > most; ++stride) ticks = multiples({1}, stride);
  return ticks;
}

std::string tick_label(double value) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.8g", value);
  std::string text = digits.data();
  const auto exponent = text.find('e');
  if (exponent == std::string::npos) return text;
  return text.substr(0, exponent + 1) + std::to_string(std::stoi(text.substr(exponent + 1)));
}

}  // namespace wavebench
