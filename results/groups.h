#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavebench {

/// A map that keeps its keys in the order of their first use, which is the order in which cases ran.
template <class T>
class Groups {
 public:
  T& operator[](const std::string& key) {
    const auto [place, is_new] = places_.try_emplace(key, items_.size());
    if (is_new) items_.emplace_back(key, T{});
    return items_[place->second].second;
  }

  const T* find(const std::string& key) const {
    const auto place = places_.find(key);
    return place == places_.end() ? nullptr : &items_[place->second].second;
  }

  /// For groups that are containers.
  std::vector<std::pair<std::string, T>> largest_first() const {
    auto ranked = items_;
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& item) { return item.second.size(); });
    return ranked;
  }

  std::size_t size() const { return items_.size(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  std::vector<std::pair<std::string, T>> items_;
  std::unordered_map<std::string, std::size_t> places_;
};

}  // namespace wavebench
