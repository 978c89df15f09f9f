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

/// The sizes in a list such as "8,1000,4K:1M", in rising order and each once. K, M and G are powers of 1024.
/// A range doubles from its start, and has its end too: 2:6 is 2, 4 and 6. Throws InputError, naming the
/// flag, unless all are whole and from 1 to `most`.
std::vector<std::int64_t> read_sizes(const std::string& name, const std::string& text, std::int64_t most);

/// The sizes of MPI messages in the text of --bytes.
std::vector<std::int64_t> read_message_sizes(const std::string& text);

/// The name and the values in the text of --set, such as "pass-mib=8,16".
std::pair<std::string, std::vector<std::int64_t>> read_setting(const std::string& text);

}  // namespace wavebench
