// What the machine refuses, as against what an engine gets wrong.
#pragma once

#include <exception>
#include <optional>
#include <string>

namespace wavebench {

// A parent that finds one of these in a child's errors knows that no case was at fault.
inline constexpr const char* no_threads_message =
    "the program cannot start its threads: use fewer (--threads, OMP_NUM_THREADS), lower OMP_STACKSIZE, or "
    "raise ulimit -v or -u";
inline constexpr const char* out_of_memory_message =
    "out of memory: use a shorter signal, or fewer or smaller masks, or raise ulimit -v";
inline constexpr const char* file_size_message =
    "a file is too large for the file size limit: raise ulimit -f";

/// The message for `error` if the machine is at fault: std::thread found no room, or `new` met a limit on the
/// process. With no such limit, Linux refuses only more than the whole machine has, which is the asker's
/// fault.
std::optional<std::string> machine_trouble(const std::exception& error);

/// What to tell the user, where the standard library's own words would not name the cause.
std::string message_of(const std::exception& error);

}  // namespace wavebench
