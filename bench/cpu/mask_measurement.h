#pragma once

#include <memory>

#include "bench/harness/checked_calls.h"
#include "core/mask_recipes.h"

namespace wavebench {

/// The new input of a call that makes a bank.
void shuffle_scales(MaskSpec& spec, const Call& call);

/// Whether check_bank knows the recipe: `table` or `exact`, with no norm, jitter or dither.
bool can_check_bank(const MaskSpec& spec);

/// Throws WrongResult unless every tap agrees with the recipe's definition, worked out afresh. `precision` is
/// what the taps were stored in.
void check_bank(const MaskSpec& spec, const MaskBank& bank, Precision precision);

/// Times make_bank.
std::unique_ptr<Measurement> measure_masks(const MaskSpec& spec);

}  // namespace wavebench
