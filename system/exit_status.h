// The exit statuses of every wavebench program.
#pragma once

namespace wavebench {

inline constexpr int exit_ok = 0;
inline constexpr int exit_failed = 1;     ///< A wrong result or a regression.
inline constexpr int exit_bad_input = 2;  ///< Bad usage or input, or nothing could be run.

}  // namespace wavebench
