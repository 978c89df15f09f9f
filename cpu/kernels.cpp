// Compiles the kernels once for each vector target, and hands out those of the target that is asked for.
#include "cpu/kernels.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "core/vector_target.h"

// Butterflies keep vectors in arrays, which the sizeless vectors of SVE and RVV cannot be in, so Arm uses
// NEON. SSSE3 and the successors of AVX3 (the bits below it) would only repeat their neighbours' code.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | (HWY_AVX3 - 1))

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "cpu/block_fft-inl.h"
#include "cpu/fir-inl.h"
#include "cpu/interpolate-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wavebench::cpu::HWY_NAMESPACE {

template <class T>
void stream_copy(const T* from, std::int64_t count, T* to) {
  constexpr std::int64_t line = cache_line_bytes / sizeof(T);
  const auto past_line = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(to) / sizeof(T) % line);
  const std::int64_t head = std::min(count, (line - past_line) % line);
  const std::int64_t tail = head + (count - head) / line * line;
  std::copy(from, from + head, to);
  for (std::int64_t i = head; i < tail; i += lanes<T>) stream(hn::LoadU(Tag<T>(), from + i), to + i);
  std::copy(from + tail, from + count, to + tail);
}

template <class T>
constexpr Kernels<T> kernels{lanes<T>, &forward<T>, &inverse<T>,     &inverse_and_hold<T>, &stream_held<T>,
                             &fir<T>,  &dots<T>,    &interpolate<T>, &add_powers<T>,       &stream_copy<T>};

const void* kernel_table(Precision precision) {
  if (precision == Precision::f32) return &kernels<float>;
  return &kernels<double>;
}

}  // namespace wavebench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavebench::cpu {
namespace {

HWY_EXPORT(kernel_table);

/// Asked once: in a virtual machine, each query of the processor's features takes many microseconds.
const std::vector<std::int64_t>& runnable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

std::string name_of(std::int64_t target) { return vector_target_name(hwy::TargetName(target)); }

/// A choice of our own leaves Highway's process-wide one alone, so engines on different targets can coexist.
std::size_t table_index(std::int64_t target) {
  if (std::size(HWY_DISPATCH_TABLE(kernel_table)) == 1) return 0;
  hwy::ChosenTarget chosen;
  chosen.Update(target);
  return chosen.GetIndex();
}

}  // namespace

std::vector<std::string> vector_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : runnable_targets()) names.push_back(name_of(target));
  return names;
}

template <Real T>
const Kernels<T>& kernels_for(const std::string& target) {
  for (const std::int64_t runnable : runnable_targets()) {
    if (!target.empty() && target != name_of(runnable)) continue;
    return *static_cast<const Kernels<T>*>(
        HWY_DISPATCH_TABLE(kernel_table)[table_index(runnable)](precision_of<T>));
  }
  throw Unavailable("the cpu engine has no vector target " + quote(target) +
                    " on this processor: use one of " + join(vector_targets(), ", "));
}

template const Kernels<float>& kernels_for(const std::string&);
template const Kernels<double>& kernels_for(const std::string&);

void finish_streaming() { hwy::FlushStream(); }

}  // namespace wavebench::cpu
#endif
