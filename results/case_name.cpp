#include "results/case_name.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace wavebench::page {

CaseName::CaseName(std::string_view name) {
  for (const std::string_view part : split(name, '/')) {
    const std::size_t colon = part.find(':');
    // Two colons belong to a C++ name, as in BM_Sort<std::string>.
    if (colon == part.npos || part.find("::") != part.npos) {
      words_.emplace_back(part);
    } else {
      settings_.emplace_back(part.substr(0, colon), part.substr(colon + 1));
    }
  }
}

std::string CaseName::word(std::size_t index) const { return index < words_.size() ? words_[index] : ""; }

std::vector<std::string> CaseName::words_from(std::size_t first) const {
  return {words_.begin() + static_cast<std::ptrdiff_t>(std::min(first, words_.size())), words_.end()};
}

std::string CaseName::setting(std::string_view key) const {
  for (const auto& [name, value] : settings_) {
    if (name == key) return value;
  }
  return {};
}

std::optional<double> CaseName::number(std::string_view key) const {
  const std::optional<double> value = parse_number(setting(key));
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string CaseName::suffix(const Keys& keys, bool among) const {
  std::string text;
  for (const auto& [key, value] : settings_) {
    if ((std::ranges::find(keys, key) != keys.end()) == among) text.append("/" + key).append(":" + value);
  }
  return text;
}

}  // namespace wavebench::page
