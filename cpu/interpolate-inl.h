// Raises a smooth row from every 16th sample to all of them. A vector's lanes are consecutive phases, so it
// is a sum of low-rate samples, each the same in all lanes, times vectors of weights.
#if defined(WAVEBENCH_CPU_INTERPOLATE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEBENCH_CPU_INTERPOLATE_INL_H_
#undef WAVEBENCH_CPU_INTERPOLATE_INL_H_
#else
#define WAVEBENCH_CPU_INTERPOLATE_INL_H_
#endif

#include <algorithm>

#include "cpu/interpolation.h"
#include "cpu/kernels.h"
#include "cpu/modulus-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wavebench::cpu::HWY_NAMESPACE {

template <int Components, class T>
HWY_NOINLINE void interpolate_of(const T* HWY_RESTRICT low, std::int64_t plane, const T* HWY_RESTRICT weights,
                                 std::int64_t columns, OutputKind kind, bool streaming,
                                 T* HWY_RESTRICT output) {
  // Enough sums to keep two FMA units busy, which share their loads.
  constexpr std::int64_t vectors = std::max<std::int64_t>(4, interpolation_rate / lanes<T>);
  static_assert(interpolation_granule % (vectors * lanes<T>) == 0);
  for (std::int64_t column = 0; column < columns; column += vectors * lanes<T>) {
    const T* samples = in_memory(low + column / interpolation_rate);
    Vector<T> sums[vectors][Components];
    WAVEBENCH_UNROLL
    for (int k = 0; k < interpolation_taps; ++k) {
      WAVEBENCH_UNROLL
      for (int i = 0; i < vectors; ++i) {
        const std::int64_t first = i * lanes<T>;
        const Vector<T> weight =
            hn::Load(Tag<T>(), weights + k * interpolation_rate + first % interpolation_rate);
        WAVEBENCH_UNROLL
        for (int c = 0; c < Components; ++c) {
          const Vector<T> sample = splat(samples[c * plane + first / interpolation_rate + k]);
          sums[i][c] = in_register(k == 0 ? hn::Mul(sample, weight) : hn::MulAdd(sample, weight, sums[i][c]));
        }
      }
    }
    WAVEBENCH_UNROLL
    for (int i = 0; i < vectors; ++i)
      store_columns<Components>(sums[i], kind, streaming, output, column + i * lanes<T>);
  }
}

template <class T>
void interpolate(const T* low, std::int64_t plane, const T* weights, std::int64_t columns,
                 BlockOutput<T> to) {
  if (to.is_complex) return interpolate_of<2>(low, plane, weights, columns, to.kind, to.streaming, to.values);
  interpolate_of<1>(low, plane, weights, columns, to.kind, to.streaming, to.values);
}

}  // namespace wavebench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
