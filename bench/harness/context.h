#pragma once

#include "results/result_file.h"

namespace wavebench {

/// This machine and this build, for a program of one rank with no GPU.
Context machine_context();

}  // namespace wavebench
