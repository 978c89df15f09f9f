// CUDA's vector types, with the alignments that a GPU requires of them.
#pragma once

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): CUDA chose these names.
#define WAVEBENCH_VECTORS(name, T)                                      \
  struct name##1 {                                                      \
    T x;                                                                \
  };                                                                    \
  struct alignas(2 * sizeof(T)) name##2 {                               \
    T x, y;                                                             \
  };                                                                    \
  struct name##3 {                                                      \
    T x, y, z;                                                          \
  };                                                                    \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {          \
    T x, y, z, w;                                                       \
  };                                                                    \
  constexpr name##1 make_##name##1(T x) { return {x}; }                 \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

WAVEBENCH_VECTORS(char, signed char)
WAVEBENCH_VECTORS(uchar, unsigned char)
WAVEBENCH_VECTORS(short, short)
WAVEBENCH_VECTORS(ushort, unsigned short)
WAVEBENCH_VECTORS(int, int)
WAVEBENCH_VECTORS(uint, unsigned)
WAVEBENCH_VECTORS(long, long)
WAVEBENCH_VECTORS(ulong, unsigned long)
WAVEBENCH_VECTORS(longlong, long long)
WAVEBENCH_VECTORS(ulonglong, unsigned long long)
WAVEBENCH_VECTORS(float, float)
WAVEBENCH_VECTORS(double, double)
#undef WAVEBENCH_VECTORS

// CUDA 13's two forms of double4.
struct alignas(32) double4_32a {
  double x, y, z, w;
};
constexpr double4_32a make_double4_32a(double x, double y, double z, double w) { return {x, y, z, w}; }
using double4_16a = double4;
constexpr double4 make_double4_16a(double x, double y, double z, double w) { return {x, y, z, w}; }

struct dim3 {
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 sizes) : dim3(sizes.x, sizes.y, sizes.z) {}
  constexpr operator uint3() const { return {x, y, z}; }

  unsigned x, y, z;
};
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)
