// Commands for the user to paste.
#pragma once

#include <string>
#include <vector>

namespace wavebench {

/// In the reason for a failed benchmark case, it comes before the command that runs the case again.
inline constexpr const char* repeat_mark = "; to repeat: ";

/// This program, named as it was when it was started, and `arguments`, quoted for a POSIX shell. It holds no
/// control character, even if they do.
std::string own_command(const std::vector<std::string>& arguments);

/// `arguments` without those options and their values, whether given as "--name value" or "--name=value".
std::vector<std::string> without_options(const std::vector<std::string>& arguments,
                                         const std::vector<std::string>& names);

}  // namespace wavebench
