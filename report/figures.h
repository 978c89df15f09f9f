// Numbers as a report prints them: about three significant digits, and a unit.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "core/wording.h"

namespace wavebench::page {

using Format = std::function<std::string(double)>;

std::string seconds_text(double seconds);  ///< "13.2 µs"
std::string bytes_text(double bytes);      ///< "4 MiB"
std::string times_text(double ratio);      ///< "2.41×"
std::string change_text(double ratio);     ///< "+12.0%" for 1.12, and "3.00×" for 3
std::string percent_text(double part);     ///< "12%" for 0.12
std::string number_text(double value);     ///< "1024", "0.135", "2.55e-7"

/// As number_text(), but "2^20" for a large power of two.
std::string size_text(double count);

/// With an SI prefix: "41.0 GB/s" for the unit "B/s".
Format rate_format(const std::string& unit);

/// For an axis: "10 ms" for "10.0 ms".
std::string without_trailing_zeros(std::string figure);

/// "1 thread", "2 threads".
std::string threads_text(double threads);

/// Joins the parts that are not empty.
std::string join_given(std::vector<std::string> parts, const char* separator);

/// Cut after a word, within `most` bytes, and marked if it was.
std::string abridged(const std::string& text, std::size_t most);

/// "a, b and 3 more".
std::string list_text(std::vector<std::string> items, std::size_t most);

}  // namespace wavebench::page
