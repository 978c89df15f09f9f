#pragma once

#include <iosfwd>

#include "validate/platform_result.h"

namespace wavebench {

/// Prints how the MPI library did. `arguments` are those of the `validate` command, for repeating a case.
void print_platform(std::ostream& out, const PlatformResult& result,
                    const std::vector<std::string>& arguments);

}  // namespace wavebench
