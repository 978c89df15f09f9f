// The loops that find this machine's limits, in the widest vectors that it has.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/precision.h"

namespace wavebench {

enum class StoreMethod { memset, plain, streaming };

/// Sets every byte of `words` to `byte`. They must start at a multiple of the vector size.
void store_bytes(std::span<std::uint32_t> words, std::uint8_t byte, StoreMethod method);

/// Values that multiply_add keeps in registers.
std::int64_t multiply_add_width(Precision precision);

/// Takes each of the multiply_add_width values 0, 1, 2 ... through `steps` of v = v * factor + term.
void multiply_add(std::int64_t steps, float factor, float term, float* results);
void multiply_add(std::int64_t steps, double factor, double term, double* results);

/// The vector target that these loops use.
std::string limit_vector_target();

}  // namespace wavebench
