// Where a command that stops early saves what it has, so that an older, complete file stays.
#pragma once

#include <string>
#include <string_view>

namespace wavebench {

bool is_standard_output(const std::string& out);

/// "results.partial.json" for "results.json". A stream or a device has nothing to lose, and stands for
/// itself.
std::string partial_path(const std::string& out);

/// Writes `text` to partial_path(out). A partial file that is already there gets a numbered name, unless
/// `text` `continues` it. Returns a clause that says where they are, or why the text could not be saved.
std::string save_partial(const std::string& out, std::string_view text, bool continues = false);

}  // namespace wavebench
