// CUDA's complex numbers.
#pragma once

#include <cmath>

#include "gpu/host/cuda/vector_types.h"

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WAVEBENCH_COMPLEX(Z, T, f)                                                           \
  constexpr Z make_##Z(T re, T im) { return {re, im}; }                                      \
  constexpr T cuCreal##f(Z z) { return z.x; }                                                \
  constexpr T cuCimag##f(Z z) { return z.y; }                                                \
  constexpr Z cuConj##f(Z z) { return {z.x, -z.y}; }                                         \
  constexpr Z cuCadd##f(Z a, Z b) { return {a.x + b.x, a.y + b.y}; }                         \
  constexpr Z cuCsub##f(Z a, Z b) { return {a.x - b.x, a.y - b.y}; }                         \
  constexpr Z cuCmul##f(Z a, Z b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
  constexpr Z cuCfma##f(Z a, Z b, Z c) { return cuCadd##f(cuCmul##f(a, b), c); }             \
  inline T cuCabs##f(Z z) { return std::hypot(z.x, z.y); }                                   \
  inline Z cuCdiv##f(Z a, Z b) {                                                             \
    const T size = cuCabs##f(b);                                                             \
    return cuCmul##f({a.x / size, a.y / size}, {b.x / size, -b.y / size});                   \
  }
WAVEBENCH_COMPLEX(cuFloatComplex, float, f)
WAVEBENCH_COMPLEX(cuDoubleComplex, double, )
#undef WAVEBENCH_COMPLEX
// NOLINTEND(bugprone-macro-parentheses)

constexpr cuComplex make_cuComplex(float re, float im) { return {re, im}; }
constexpr cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
constexpr cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return {static_cast<float>(z.x), static_cast<float>(z.y)};
}
