// Magnitudes and powers of coefficients that are in registers.
#if defined(WAVEBENCH_CPU_MODULUS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEBENCH_CPU_MODULUS_INL_H_
#undef WAVEBENCH_CPU_MODULUS_INL_H_
#else
#define WAVEBENCH_CPU_MODULUS_INL_H_
#endif

#include <limits>

#include "core/reduction.h"
#include "cpu/shuffle-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wavebench::cpu::HWY_NAMESPACE {

template <class T>
HWY_INLINE Vector<T> power(const Cell<T>& z) {
  return hn::MulAdd(z.re, z.re, hn::Mul(z.im, z.im));
}

/// Scaling by a power of two keeps the squares within range, and changes no digit.
template <class T>
HWY_INLINE Vector<T> magnitude(const Cell<T>& z) {
  const Tag<T> d;
  const hn::RebindToUnsigned<Tag<T>> bits;
  const Vector<T> exponent_bits = splat(std::numeric_limits<T>::infinity());
  const Vector<T> unit = hn::Max(hn::Max(hn::And(z.re, exponent_bits), hn::And(z.im, exponent_bits)),
                                 splat(std::numeric_limits<T>::min()));
  const Vector<T> two_over_unit =
      hn::BitCast(d, hn::Sub(hn::BitCast(bits, exponent_bits), hn::BitCast(bits, unit)));
  const Vector<T> scaled = hn::Sqrt(power<T>({hn::Mul(z.re, two_over_unit), hn::Mul(z.im, two_over_unit)}));
  return hn::Mul(hn::Mul(scaled, splat<T>(0.5)), unit);
}

/// `kind` is not OutputKind::coefficients.
template <class T>
HWY_INLINE Vector<T> reduced_complex(const Cell<T>& z, OutputKind kind) {
  return kind == OutputKind::power ? power(z) : magnitude(z);
}

template <class V>
HWY_INLINE V reduced_real(V x, OutputKind kind) {
  if (kind == OutputKind::coefficients) return x;
  return kind == OutputKind::power ? hn::Mul(x, x) : hn::Abs(x);
}

/// Stores the columns from `column` on that a vector of samples gives. `row` starts a cache line.
template <int Components, class T>
HWY_INLINE void store_columns(const Vector<T>* parts, OutputKind kind, bool streaming, T* row,
                              std::int64_t column) {
  const auto put = [&](Vector<T> values, std::int64_t at) HWY_ATTR {
    streaming ? stream(values, row + at) : hn::Store(values, Tag<T>(), row + at);
  };
  if constexpr (Components == 1) {
    put(reduced_real(parts[0], kind), column);
  } else if (kind == OutputKind::coefficients) {
    const Cell<T> pairs = interleaved<T>({parts[0], parts[1]});
    put(pairs.re, 2 * column);
    put(pairs.im, 2 * column + lanes<T>);
  } else {
    put(reduced_complex<T>({parts[0], parts[1]}, kind), column);
  }
}

}  // namespace wavebench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
