// Flags' values such as "4096,1e6,2^24".
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace wavebench {

template <class T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

/// Adds those that `list` lacks. Throws InputError, naming the flag, unless all are whole and in the range.
void read_counts(const std::string& name, const std::string& text, std::int64_t least, std::int64_t most,
                 std::vector<std::int64_t>& list);

/// The name and the values in the text of --set, such as "pass-mib=8,16".
std::pair<std::string, std::vector<std::int64_t>> read_setting(const std::string& text);

}  // namespace wavebench
