// Direct convolution. Eight vectors of sums stay in registers, enough to keep two FMA units busy: eight
// vectors of real outputs, or four of complex ones.
#if defined(WAVEBENCH_CPU_FIR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEBENCH_CPU_FIR_INL_H_
#undef WAVEBENCH_CPU_FIR_INL_H_
#else
#define WAVEBENCH_CPU_FIR_INL_H_
#endif

#include "cpu/kernels.h"
#include "cpu/modulus-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wavebench::cpu::HWY_NAMESPACE {

template <int Components, class T>
void fir_of(const T* HWY_RESTRICT input, const T* HWY_RESTRICT taps, std::int64_t tap_count,
            std::int64_t samples, OutputKind kind, T* HWY_RESTRICT output) {
  constexpr int sum_count = 8;
  constexpr int vectors = sum_count / Components;
  static_assert(fir_granule % (vectors * lanes<T>) == 0);
  const Tag<T> d;
  for (std::int64_t n = 0; n < samples; n += vectors * lanes<T>) {
    Vector<T> sums[sum_count];
    WAVEBENCH_UNROLL
    for (Vector<T>& total : sums) total = hn::Zero(d);
    for (std::int64_t k = 0; k < tap_count; ++k) {
      WAVEBENCH_UNROLL
      for (int i = 0; i < vectors; ++i) {
        const Vector<T> x = in_register(hn::LoadU(d, input + n + k + i * lanes<T>));
        WAVEBENCH_UNROLL
        for (int c = 0; c < Components; ++c) {
          Vector<T>& total = sums[i * Components + c];
          total = hn::MulAdd(x, splat(taps[k * Components + c]), total);
        }
      }
    }
    WAVEBENCH_UNROLL
    for (int i = 0; i < vectors; ++i) {
      store_columns<Components>(sums + i * Components, kind, false, output, n + i * lanes<T>);
    }
  }
}

template <class T>
void fir(const T* input, const T* taps, std::int64_t tap_count, bool is_complex, std::int64_t samples,
         OutputKind kind, T* output) {
  if (is_complex) return fir_of<2>(input, taps, tap_count, samples, kind, output);
  fir_of<1>(input, taps, tap_count, samples, kind, output);
}

/// Here the lanes are taps. The sums of neighbouring columns are independent, so they overlap.
template <class T>
void dots(const T* input, std::int64_t hop, std::int64_t columns, const T* taps, std::int64_t tap_count,
          int components, T* output) {
  const Tag<T> d;
  for (std::int64_t column = 0; column < columns; ++column) {
    for (int c = 0; c < components; ++c) {
      Vector<T> total = hn::Zero(d);
      for (std::int64_t k = 0; k < tap_count; k += lanes<T>) {
        total =
            hn::MulAdd(hn::LoadU(d, input + column * hop + k), hn::LoadU(d, taps + c * tap_count + k), total);
      }
      *output++ = hn::GetLane(hn::SumOfLanes(d, total));
    }
  }
}

}  // namespace wavebench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
