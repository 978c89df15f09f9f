// Drives a library that convolves one signal with one real mask. Threads take a stretch of the signal and a
// mask at a time, and a complex mask is two real ones.
//
// `Filter` is made from the taps. filter.apply(input, count, output, scratch) gives
//
//     output[n] = sum over k of taps[k] * input[n + taps.size() - 1 - k]
//
// and may be called by several threads at once, each with filter.scratch_bytes() of its own.
#pragma once

#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <limits>
#include <span>
#include <vector>

#include "core/buffer.h"
#include "core/error.h"
#include "core/parallel_rows.h"
#include "core/registry.h"
#include "core/rounding.h"

namespace wavebench::intel {

/// An FFT's rounding errors would come too close to the limit of a shorter mask.
inline constexpr std::int64_t fewest_transformed_taps = 16;

/// Copies `count` samples from `first` on to every `stride`-th place, with zeros outside the signal.
template <Real T>
void copy_padded(std::span<const T> signal, std::int64_t first, std::int64_t count, T* to, int stride) {
  const std::int64_t begin = std::clamp<std::int64_t>(-first, 0, count);
  const std::int64_t end = std::clamp<std::int64_t>(std::ssize(signal) - first, begin, count);
  for (std::int64_t i = 0; i < begin; ++i) to[i * stride] = 0;
  for (std::int64_t i = begin; i < end; ++i) to[i * stride] = signal[first + i];
  for (std::int64_t i = end; i < count; ++i) to[i * stride] = 0;
}

template <Real T, class Filter>
class RowFilters {
 public:
  /// For the masks of at most that many taps.
  RowFilters(const Plan& plan, std::int64_t most_taps) : bank_(plan.bank) {
    const int components = bank_.components();
    std::int64_t longest = 0;
    std::int64_t scratch_bytes = 0;
    for (std::int64_t mask = 0; mask < bank_.size(); ++mask) {
      if (bank_.length(mask) > most_taps) continue;
      masks_.push_back(mask);
      longest = std::max(longest, bank_.length(mask));
      for (int part = 0; part < components; ++part) {
        std::vector<T> taps(static_cast<std::size_t>(bank_.length(mask)));
        for (std::size_t k = 0; k < taps.size(); ++k)
          taps[k] = static_cast<T>(bank_.mask(mask)[k * components + part]);
        scratch_bytes = std::max(scratch_bytes, filters_.emplace_back(std::move(taps)).scratch_bytes());
      }
    }
    stretch_ = std::min(plan.samples, std::max(least_stretch, stretch_in_masks * longest));
    if (stretch_ + longest > std::numeric_limits<int>::max())
      throw Unavailable("the library counts samples in 32 bits");
    for (int thread = 0; thread < threads_or_all(plan.options.threads); ++thread) {
      scratch_.push_back(
          {Buffer<T>(stretch_ + longest), Buffer<T>(2 * stretch_), Buffer<std::uint8_t>(scratch_bytes + 1)});
    }
  }

  void run(const Job<T>& job) {
    const std::int64_t masks = std::ssize(masks_);
    if (masks == 0) return;
    for_each_row(divide_up(job.range.size(), stretch_) * masks, static_cast<int>(scratch_.size()),
                 [&](std::int64_t task) {
                   const std::int64_t begin = job.range.begin + task / masks * stretch_;
                   write(job, task % masks, {begin, std::min(begin + stretch_, job.range.end)},
                         scratch_[omp_get_thread_num()]);
                 });
  }

 private:
  // A stretch's samples stay in the cache for every mask, unless the library's blocks need a longer one.
  static constexpr std::int64_t least_stretch = std::int64_t{1} << 17;
  static constexpr std::int64_t stretch_in_masks = 16;

  struct Scratch {
    Buffer<T> input;
    Buffer<T> parts;
    Buffer<std::uint8_t> library;
  };

  void write(const Job<T>& job, std::int64_t member, SampleRange range, Scratch& scratch) const {
    const std::int64_t mask = masks_[member];
    const std::int64_t first = range.begin - bank_.length(mask) / 2;
    const std::int64_t needed = range.size() + bank_.length(mask) - 1;
    const bool is_inside = first >= 0 && first + needed <= std::ssize(job.signal);
    if (!is_inside) copy_padded(job.signal, first, needed, scratch.input.data(), 1);
    const T* input = is_inside ? &job.signal[first] : scratch.input.data();
    const auto count = static_cast<int>(range.size());
    T* row = job.row(mask) + (range.begin - job.range.begin) * bank_.components();
    if (!bank_.is_complex()) return filters_[member].apply(input, count, row, scratch.library.data());
    T* re = scratch.parts.data();
    T* im = re + count;
    filters_[2 * member].apply(input, count, re, scratch.library.data());
    filters_[2 * member + 1].apply(input, count, im, scratch.library.data());
    for (std::int64_t n = 0; n < count; ++n) {
      row[2 * n] = re[n];
      row[2 * n + 1] = im[n];
    }
  }

  MaskBank bank_;
  std::vector<std::int64_t> masks_;
  std::deque<Filter> filters_;  ///< For each component of each of those.
  std::int64_t stretch_ = 0;
  std::vector<Scratch> scratch_;  ///< For each thread.
};

/// An engine that gives every mask to Filter<T>.
template <template <class> class Filter>
struct ByRows {
  template <class T>
  struct Engine : EngineOf<T> {
    explicit Engine(const Plan& plan) : EngineOf<T>(plan), rows(plan, plan.bank.max_length()) {}
    void compute(const Job<T>& job) override { rows.run(job); }

    RowFilters<T, Filter<T>> rows;
  };
};

inline bool register_peer(const char* name, const char* description,
                          std::unique_ptr<Engine> (*plan)(const Plan&)) {
  return register_engine({.name = name,
                          .description = description,
                          .plan = plan,
                          .uses_threads = true,
                          .cost_per_tap = false,
                          .is_peer = true});
}

}  // namespace wavebench::intel
