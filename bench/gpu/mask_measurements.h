#pragma once

#include <memory>

#include "bench/harness/case.h"
#include "core/mask_recipes.h"
#include "gpu/device_bank.h"

namespace wavebench::gpu {

/// Times the kernels that make a bank on the device, for a specification that can_check_bank accepts.
std::unique_ptr<Measurement> measure_generation(const std::shared_ptr<Runtime>& runtime, const MaskSpec& spec,
                                                Precision precision, BankLayout layout);

}  // namespace wavebench::gpu
