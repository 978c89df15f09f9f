// What this machine can do at best: the yardsticks for the engines.
#pragma once

#include <cstdint>
#include <memory>

#include "bench/harness/case.h"
#include "core/precision.h"

namespace wavebench {

/// Writes `values` values into memory already touched, by the fastest of memset, plain and streaming stores.
std::unique_ptr<Measurement> measure_write(std::int64_t values, Precision precision, int threads);

/// Multiply-adds in registers, on every thread.
std::unique_ptr<Measurement> measure_fma(Precision precision, int threads);

}  // namespace wavebench
