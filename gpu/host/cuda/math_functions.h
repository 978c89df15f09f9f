// What CUDA adds to <math.h>. The fast intrinsics are as accurate here as the functions that they stand for.
#pragma once

#include <math.h>
#include <stdlib.h>

#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

#include "gpu/host/cuda/device_launch_parameters.h"

namespace wavebench::gpu::host {

/// As a GPU converts a whole number: to the nearest that the type holds, with NaN as 0.
template <class Integer>
constexpr Integer saturated(double whole) {
  using Limits = std::numeric_limits<Integer>;
  if (whole >= static_cast<double>(Limits::max())) return Limits::max();
  return whole > static_cast<double>(Limits::min()) ? static_cast<Integer>(whole)
         : whole < 0                                ? Limits::min()
                                                    : 0;
}

/// sin(pi x), with its zeros exact.
inline double sine_of_half_turns(long double x) {
  const long double whole = ::nearbyintl(x);
  const long double sine = ::sinl((x - whole) * std::numbers::pi_v<long double>);
  return static_cast<double>(::fmodl(whole, 2) == 0 ? sine : -sine);
}

}  // namespace wavebench::gpu::host

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): CUDA chose these names.

// Macros, because the C library declares these names, some only in later versions.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf sincosf
#define rsqrt wavebench_rsqrt
#define rsqrtf wavebench_rsqrtf
#define sinpi wavebench_sinpi
#define sinpif wavebench_sinpif
#define cospi wavebench_cospi
#define cospif wavebench_cospif

/// Defines NAME for double and float, and NAMEf.
#define WAVEBENCH_REAL_FUNCTION(name, result)                                    \
  template <class T>                                                             \
  std::conditional_t<std::is_same_v<T, float>, float, double> name(T argument) { \
    const double x = argument;                                                   \
    return static_cast<decltype(name(argument))>(result);                        \
  }                                                                              \
  inline float name##f(float x) { return name(x); }
WAVEBENCH_REAL_FUNCTION(wavebench_rsqrt, 1 / sqrt(x))
WAVEBENCH_REAL_FUNCTION(wavebench_sinpi, wavebench::gpu::host::sine_of_half_turns(x))
WAVEBENCH_REAL_FUNCTION(wavebench_cospi, wavebench::gpu::host::sine_of_half_turns(0.5L - fmod(x, 2)))
WAVEBENCH_REAL_FUNCTION(rcbrt, 1 / cbrt(x))
WAVEBENCH_REAL_FUNCTION(normcdf, erfc(-x / std::numbers::sqrt2) / 2)
#undef WAVEBENCH_REAL_FUNCTION

template <class T>
__forceinline__ void sincospi(std::type_identity_t<T> x, T* sine, T* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}
__forceinline__ void sincospif(float x, float* sine, float* cosine) { sincospi(x, sine, cosine); }
__forceinline__ void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
inline float rhypotf(float x, float y) { return 1 / hypotf(x, y); }
inline double norm3d(double x, double y, double z) { return std::hypot(x, y, z); }
inline float norm3df(float x, float y, float z) { return std::hypot(x, y, z); }

// By value and for mixed types, unlike std::min, which is preferred where both are in scope.
template <class A, class B>
requires std::is_arithmetic_v<std::common_type_t<A, B>>
constexpr std::common_type_t<A, B> min(A first, B second) {
  const std::common_type_t<A, B> a = first, b = second;
  return b < a || a != a ? b : a;  // NOLINT(misc-redundant-expression): a NaN gives way.
}

template <class A, class B>
requires std::is_arithmetic_v<std::common_type_t<A, B>>
constexpr std::common_type_t<A, B> max(A first, B second) {
  const std::common_type_t<A, B> a = first, b = second;
  return b > a || a != a ? b : a;  // NOLINT(misc-redundant-expression): a NaN gives way.
}

constexpr unsigned umin(unsigned a, unsigned b) { return min(a, b); }
constexpr unsigned umax(unsigned a, unsigned b) { return max(a, b); }
constexpr long long llmin(long long a, long long b) { return min(a, b); }
constexpr long long llmax(long long a, long long b) { return max(a, b); }

// Arithmetic that rounds to nearest. The other directions are left out, so that they fail to compile.
#define WAVEBENCH_ARITHMETIC(letter, T)                   \
  inline T __##letter##add_rn(T a, T b) { return a + b; } \
  inline T __##letter##sub_rn(T a, T b) { return a - b; } \
  inline T __##letter##mul_rn(T a, T b) { return a * b; } \
  inline T __##letter##div_rn(T a, T b) { return a / b; } \
  inline T __##letter##rcp_rn(T a) { return 1 / a; }      \
  inline T __##letter##sqrt_rn(T a) { return std::sqrt(a); }
WAVEBENCH_ARITHMETIC(f, float)
WAVEBENCH_ARITHMETIC(d, double)
#undef WAVEBENCH_ARITHMETIC
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __fdividef(float a, float b) { return a / b; }
inline float fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return min(max(x, 0.0F), 1.0F); }

#define WAVEBENCH_TO_INTEGER(name, Integer, T)                                                     \
  inline Integer name##_rn(T x) { return wavebench::gpu::host::saturated<Integer>(nearbyint(x)); } \
  inline Integer name##_rz(T x) { return wavebench::gpu::host::saturated<Integer>(trunc(x)); }     \
  inline Integer name##_ru(T x) { return wavebench::gpu::host::saturated<Integer>(ceil(x)); }      \
  inline Integer name##_rd(T x) { return wavebench::gpu::host::saturated<Integer>(floor(x)); }
#define WAVEBENCH_CONVERSIONS(name, Integer)                                    \
  WAVEBENCH_TO_INTEGER(__float2##name, Integer, float)                          \
  WAVEBENCH_TO_INTEGER(__double2##name, Integer, double)                        \
  inline float __##name##2float_rn(Integer x) { return static_cast<float>(x); } \
  inline double __##name##2double_rn(Integer x) { return static_cast<double>(x); }
WAVEBENCH_CONVERSIONS(int, int)
WAVEBENCH_CONVERSIONS(uint, unsigned)
WAVEBENCH_CONVERSIONS(ll, long long)
WAVEBENCH_CONVERSIONS(ull, unsigned long long)
#undef WAVEBENCH_CONVERSIONS
#undef WAVEBENCH_TO_INTEGER
inline float __double2float_rn(double x) { return static_cast<float>(x); }

constexpr int __float_as_int(float x) { return std::bit_cast<int>(x); }
constexpr unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
constexpr float __int_as_float(int x) { return std::bit_cast<float>(x); }
constexpr float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }
constexpr long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
constexpr double __longlong_as_double(long long x) { return std::bit_cast<double>(x); }
constexpr int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
constexpr int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
constexpr double __hiloint2double(int high, int low) {
  return __longlong_as_double(static_cast<long long>(high) << 32 | static_cast<unsigned>(low));
}

constexpr int __popc(unsigned x) { return std::popcount(x); }
constexpr int __popcll(unsigned long long x) { return std::popcount(x); }
constexpr int __clz(int x) { return std::countl_zero(static_cast<unsigned>(x)); }
constexpr int __clzll(long long x) { return std::countl_zero(static_cast<unsigned long long>(x)); }
constexpr int __ffs(int x) { return __builtin_ffs(x); }
constexpr int __ffsll(long long x) { return __builtin_ffsll(x); }
constexpr unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}
constexpr unsigned __brev(unsigned x) { return static_cast<unsigned>(__brevll(x) >> 32); }
constexpr int __mul24(int a, int b) { return static_cast<int>(std::int64_t{a << 8 >> 8} * (b << 8 >> 8)); }
constexpr unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
constexpr int __mulhi(int a, int b) { return static_cast<int>(std::int64_t{a} * b >> 32); }
constexpr unsigned __umulhi(unsigned a, unsigned b) {
  return static_cast<unsigned>(std::uint64_t{a} * b >> 32);
}
constexpr unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) >> shift % 32);
}
constexpr unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) << shift % 32 >> 32);
}
constexpr unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    const unsigned source = selectors >> 4 * byte & 7;
    result |= ((source < 4 ? low : high) >> source % 4 * 8 & 0xff) << 8 * byte;
  }
  return result;
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
