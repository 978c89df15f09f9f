// What to tell someone whose file is in none of the formats that are read.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace wavebench {

/// How much of a file's start it takes to guess what the file is.
inline constexpr std::size_t telling_bytes = 16384;

/// Says what a file that starts with `head` looks like, or else `fault`, and lists the formats that are read.
std::string unsupported_format_text(std::string_view head, const std::string& fault);

}  // namespace wavebench
