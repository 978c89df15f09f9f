// What must be the same for `run --resume` to add launches to a partial file.
#pragma once

#include <string>
#include <vector>

#include "launch/benchmark_binary.h"

namespace wavebench {

/// Context fields for a partial file, which describe the cases, the settings, the build and the machine
/// that `here` describes.
Context run_identity(const std::vector<const BenchmarkBinary*>& binaries,
                     const std::vector<std::string>& cases, int launches, const Context& here);

/// The results in a partial file, without the fields that mark it. Throws InputError, saying what differs,
/// unless it has that identity.
ResultFile read_to_resume(const std::string& path, const Context& identity);

}  // namespace wavebench
