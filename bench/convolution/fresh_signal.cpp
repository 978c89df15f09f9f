#include "bench/convolution/fresh_signal.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "bench/harness/memory.h"
#include "core/counter_random.h"
#include "core/text.h"
#include "system/threads.h"
#include "validate/untouched_inputs.h"

namespace wavebench {
namespace {

constexpr std::int64_t page_samples = 1024;
// Fewer are drawn before a second thread has woken.
constexpr std::int64_t least_shared_samples = std::int64_t{1} << 14;

}  // namespace

template <Real T>
void draw_noise(std::span<T> samples, std::uint64_t seed, std::int64_t first) {
  constexpr std::uint64_t most = 0xffff;
  constexpr double scale = std::numbers::sqrt3 / (most + 1);
  const CounterRandom random(seed, RandomStream::signal);
  for (T& sample : samples) {
    const std::uint64_t bits = random.bits(first++);
    const std::uint64_t sum = (bits & most) + (bits >> 16 & most) + (bits >> 32 & most) + (bits >> 48);
    sample = static_cast<T>((static_cast<int>(sum) - 2 * static_cast<int>(most)) * scale);
  }
}

template <Real T>
FreshSignal<T>::FreshSignal(std::int64_t samples, OwnSignal own, int threads)
    : own_(std::move(own)), threads_(samples < least_shared_samples ? 1 : threads) {
  require_memory(static_cast<double>(samples) * sizeof(T));
  samples_ = Buffer<T>(samples);
  if (!own_) return;
  // Near either end of a precision's range, sound engines overflow or lose digits, and would be called wrong.
  constexpr double limit = precision_of<T> == Precision::f32 ? 1e24 : 1e270;
  for (const double sample : *own_) own_peak_ = std::max(own_peak_, std::abs(sample));
  if (own_peak_ > limit || own_peak_ < 1 / limit) {
    throw Unavailable("the signal's peak of " + format_number(own_peak_) + " is too near the limits of " +
                      std::string(to_string(precision_of<T>)) + ": scale it");
  }
}

template <Real T>
void FreshSignal<T>::renew(const Call& call) {
  is_noise_ = !own_ || call.index == 0;
  if (!is_noise_) return vary_own(call);
  for_each_slice(samples_.size(), page_samples, threads_, [&](SampleRange slice) {
    draw_noise(samples_.span().subspan(slice.begin, slice.size()), call.seed, slice.begin);
  });
}

template <Real T>
void FreshSignal<T>::vary_own(const Call& call) {
  const CounterRandom random(call.seed, RandomStream::signal);
  const auto below = [&](std::int64_t limit, int draw) {
    return static_cast<std::int64_t>(random.bits(draw) % static_cast<std::uint64_t>(limit));
  };
  // From 1/4 to 4. The first is a power of two, so that one call has the signal's own digits.
  const double exponent = 2 * random.symmetric(0);
  gain_ = std::exp2(call.index == 1 ? std::round(exponent) : exponent);
  const std::int64_t size = samples_.size();
  const std::int64_t turn = below(size, 1);
  const std::int64_t cut = below(size + 1, 2);
  const std::int64_t other_cut = below(size + 1, 3);
  for_each_slice(size, page_samples, threads_, [&](SampleRange slice) {
    for (std::int64_t i = slice.begin; i < slice.end; ++i) {
      const double sample = (*own_)[static_cast<std::size_t>(i < turn ? i - turn + size : i - turn)];
      samples_[i] = static_cast<T>(sample * ((i < cut) == (i < other_cut) ? gain_ : -gain_));
    }
  });
}

template <Real T>
void FreshSignal<T>::copy_to(std::span<T> given) const {
  for_each_slice(samples_.size(), page_samples, threads_, [&](SampleRange slice) {
    std::copy_n(samples_.data() + slice.begin, slice.size(), given.data() + slice.begin);
  });
}

template <Real T>
bool FreshSignal<T>::equals(std::span<const T> given) const {
  return std::memcmp(given.data(), samples_.data(), given.size_bytes()) == 0;
}

template <Real T>
void FreshSignal<T>::require_unchanged(std::span<const T> given) const {
  if (const auto change = modified_signal(samples(), given)) throw WrongResult(*change);
}

template void draw_noise(std::span<float>, std::uint64_t, std::int64_t);
template void draw_noise(std::span<double>, std::uint64_t, std::int64_t);
template class FreshSignal<float>;
template class FreshSignal<double>;

}  // namespace wavebench
