#include "bench/harness/limit_kernels.h"

#include <algorithm>
#include <cstring>

#include <utility>
#include "core/vector_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/harness/limit_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wavebench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Independent chains must cover latency times pipes: at most 10 on x86, whose AVX2 has 16 registers, and 16
// on the widest Arm cores, which have 32.
constexpr std::size_t chains = HWY_ARCH_X86 ? 12 : 24;

template <bool streaming>
HWY_INLINE void store_words(std::uint32_t* words, std::size_t count, std::uint32_t word) {
  const hn::ScalableTag<std::uint32_t> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto value = hn::Set(d, word);
  std::size_t i = 0;
  HWY_UNROLL(4)
  for (; i + lanes <= count; i += lanes) {
    if constexpr (streaming) {
      hn::Stream(value, d, words + i);
    } else {
      hn::Store(value, d, words + i);
    }
  }
  std::fill(words + i, words + count, word);
}

void store_plain(std::uint32_t* words, std::size_t count, std::uint32_t word) {
  store_words<false>(words, count, word);
}

void store_streaming(std::uint32_t* words, std::size_t count, std::uint32_t word) {
  store_words<true>(words, count, word);
  hwy::FlushStream();
}

// The chains are a parameter pack because scalable vectors cannot be put in an array.
template <class T, class... Vector>
HWY_INLINE void run_chains(std::int64_t steps, T factor, T term, T* results, Vector... chain) {
  const hn::ScalableTag<T> d;
  const auto factors = hn::Set(d, factor);
  const auto terms = hn::Set(d, term);
  for (std::int64_t step = 0; step < steps; ++step) ((chain = hn::MulAdd(chain, factors, terms)), ...);
  ((hn::StoreU(chain, d, results), results += hn::Lanes(d)), ...);
}

template <class T, std::size_t... index>
HWY_INLINE void start_chains(std::int64_t steps, T factor, T term, T* results,
                             std::index_sequence<index...>) {
  const hn::ScalableTag<T> d;
  run_chains(steps, factor, term, results, hn::Iota(d, static_cast<T>(index * hn::Lanes(d)))...);
}

void multiply_add_f32(std::int64_t steps, float factor, float term, float* results) {
  start_chains(steps, factor, term, results, std::make_index_sequence<chains>{});
}

void multiply_add_f64(std::int64_t steps, double factor, double term, double* results) {
  start_chains(steps, factor, term, results, std::make_index_sequence<chains>{});
}

std::size_t chain_values(Precision precision) {
  return chains * (precision == Precision::f32 ? hn::Lanes(hn::ScalableTag<float>())
                                               : hn::Lanes(hn::ScalableTag<double>()));
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace wavebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavebench {

HWY_EXPORT(store_plain);
HWY_EXPORT(store_streaming);
HWY_EXPORT(multiply_add_f32);
HWY_EXPORT(multiply_add_f64);
HWY_EXPORT(chain_values);
HWY_EXPORT(target_name);

void store_bytes(std::span<std::uint32_t> words, std::uint8_t byte, StoreMethod method) {
  const std::uint32_t word = 0x01010101U * byte;
  switch (method) {
    case StoreMethod::memset:
      std::memset(words.data(), byte, words.size_bytes());
      break;
    case StoreMethod::plain:
      HWY_DYNAMIC_DISPATCH(store_plain)(words.data(), words.size(), word);
      break;
    case StoreMethod::streaming:
      HWY_DYNAMIC_DISPATCH(store_streaming)(words.data(), words.size(), word);
      break;
  }
}

std::int64_t multiply_add_width(Precision precision) {
  return static_cast<std::int64_t>(HWY_DYNAMIC_DISPATCH(chain_values)(precision));
}

void multiply_add(std::int64_t steps, float factor, float term, float* results) {
  HWY_DYNAMIC_DISPATCH(multiply_add_f32)(steps, factor, term, results);
}

void multiply_add(std::int64_t steps, double factor, double term, double* results) {
  HWY_DYNAMIC_DISPATCH(multiply_add_f64)(steps, factor, term, results);
}

std::string limit_vector_target() { return vector_target_name(HWY_DYNAMIC_DISPATCH(target_name)()); }

}  // namespace wavebench
#endif
