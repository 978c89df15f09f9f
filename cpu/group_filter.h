// Applies one group of masks to a tile of the signals. The engine decides who does which tile; a filter, how.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>

#include "core/batch_engine.h"
#include "core/rounding.h"
#include "cpu/kernels.h"
#include "cpu/planner.h"

namespace wavebench::cpu {

inline bool is_line_start(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % cache_line_bytes == 0;
}

/// Columns of one signal that a filter makes together.
template <Real T>
struct Step {
  std::span<const T> signal;
  std::int64_t first;  ///< Column.
  std::int64_t count;
  T* output;  ///< Of that column, for mask 0.
};

/// One thread's turn at some consecutive steps. A job's steps are those of its first signal, then the next's.
template <Real T>
struct Tile {
  const BatchJob<T>& job;
  int components;  ///< Of a column.
  bool streaming;
  T* scratch;  ///< The thread's own: scratch_size() values that start a cache line.
  std::int64_t first_step = 0;
  std::int64_t steps = 0;

  /// Calls visit(step, index) for each of them, if a step has that many columns.
  template <class Visit>
  void for_each_step(std::int64_t columns, const Visit& visit) const {
    const std::int64_t per_signal = divide_up(job.columns.size(), columns);
    std::int64_t signal = first_step / per_signal;
    std::int64_t done = first_step % per_signal * columns;
    for (std::int64_t index = 0; index < steps; ++index) {
      visit(Step<T>{job.signal(signal), job.columns.begin + done,
                    std::min(columns, job.columns.size() - done), job.row(signal, 0) + done * components},
            index);
      done += columns;
      if (done < job.columns.size()) continue;
      done = 0;
      ++signal;
    }
  }

  T* row(const Step<T>& step, const MaskSupport& mask) const {
    return step.output + mask.mask * job.row_stride;
  }

  /// Whether a kernel can store that many columns straight there, in place of the step's.
  bool takes_whole(const Step<T>& step, std::int64_t columns, const T* to) const {
    return step.count == columns && (!streaming || is_line_start(to));
  }

  /// Moves finished columns from the scratch to the output.
  void copy_out(const Kernels<T>& kernels, const T* from, std::int64_t columns, T* to) const {
    if (streaming) return kernels.stream_copy(from, columns * components, to);
    std::copy_n(from, columns * components, to);
  }
};

template <Real T>
class GroupFilter {
 public:
  virtual ~GroupFilter() = default;

  /// The columns of a step.
  virtual std::int64_t step() const = 0;
  virtual std::int64_t max_tile_steps() const = 0;
  virtual std::int64_t scratch_size() const = 0;
  /// Of a step, for all the masks.
  virtual double step_flops() const = 0;

  /// Leaves in the scratch whatever all the masks share.
  virtual void prepare(const Tile<T>& tile) const = 0;
  /// Writes the tile for the group's masks `first` to `end` - 1.
  virtual void apply(const Tile<T>& tile, std::int64_t first, std::int64_t end) const = 0;
};

template <Real T>
constexpr std::int64_t whole_lines(std::int64_t values) {
  return round_up(values, cache_line_bytes / sizeof(T));
}

/// `count` samples from `first` on: in the signal itself, or in `spare` if zeros have to be added.
template <Real T>
const T* padded_samples(std::span<const T> signal, std::int64_t first, std::int64_t count, T* spare) {
  if (first >= 0 && first + count <= std::ssize(signal)) return signal.data() + first;
  std::fill_n(spare, count, T{0});
  const std::int64_t begin = std::max<std::int64_t>(first, 0);
  const std::int64_t end = std::min<std::int64_t>(first + count, std::ssize(signal));
  if (begin < end) std::copy(signal.data() + begin, signal.data() + end, spare + (begin - first));
  return spare;
}

inline double transform_flops(std::int64_t points) {
  return 4 * static_cast<double>(points) * std::log2(static_cast<double>(points));
}
inline double product_flops(std::int64_t points) { return 6 * static_cast<double>(points); }

/// For a filter that keeps so many bytes of spectra for each step.
inline std::int64_t steps_in_cache(std::int64_t bytes, std::size_t masks) {
  // A tile's spectra stay in L2 while every mask passes over them, and each mask's spectrum is fetched once a
  // tile.
  constexpr std::int64_t l2_tile_bytes = std::int64_t{256} << 10;
  // Blocks too large for that still share each fetch from memory among a few steps, whose spectra wait in L3.
  constexpr std::int64_t l3_tile_bytes = std::int64_t{8} << 20;
  constexpr std::int64_t l3_tile_steps = 4;
  if (masks == 1) return 1;
  return std::max(l2_tile_bytes / bytes, std::clamp<std::int64_t>(l3_tile_bytes / bytes, 1, l3_tile_steps));
}

template <Real T>
std::unique_ptr<GroupFilter<T>> make_fir_filter(const BatchPlan& batch, const MaskGroup& group,
                                                const Kernels<T>& kernels);

template <Real T>
std::unique_ptr<GroupFilter<T>> make_dot_filter(const BatchPlan& batch, const MaskGroup& group,
                                                const Kernels<T>& kernels);

template <Real T>
std::unique_ptr<GroupFilter<T>> make_block_filter(const BatchPlan& batch, const MaskGroup& group,
                                                  const Kernels<T>& kernels, TableCache<T>& tables);

template <Real T>
std::unique_ptr<GroupFilter<T>> make_folded_filter(const BatchPlan& batch, const MaskGroup& group,
                                                   const Kernels<T>& kernels, TableCache<T>& tables);

}  // namespace wavebench::cpu
