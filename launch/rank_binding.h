// How to ask each known MPI launcher to bind ranks to cores. Unbound ranks that land on one core wait a time
// slice for each other, which makes a microsecond case take milliseconds.
#pragma once

#include <string>
#include <vector>

namespace wavebench {

/// `command`, which starts with a launcher, with the flags that bind its ranks. Where that would take them
/// out of this process's affinity mask, it has those that leave them unbound. It is unchanged if the user has
/// chosen a binding, or if the launcher's answer to --version is not a known one.
std::vector<std::string> with_binding(std::vector<std::string> command);

}  // namespace wavebench
