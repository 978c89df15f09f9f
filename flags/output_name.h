#pragma once

#include <string>

namespace wavebench {

/// Throws InputError if `path` ends like a file of another format than `format`, such as "NPY", which `flag`
/// writes.
void check_output_name(const std::string& flag, const std::string& path, const std::string& format);

}  // namespace wavebench
