#pragma once

#include <optional>
#include <string>

#include "results/result_file.h"

namespace wavebench {

/// Says why, in one line, if every case of some size, thread count or variant that the user asked for was
/// skipped. `chose_sizes` is whether the user gave lengths, masks or a signal, and did not take the suite's.
std::optional<std::string> untimed_shape(const ResultFile& results, bool chose_sizes);

}  // namespace wavebench
