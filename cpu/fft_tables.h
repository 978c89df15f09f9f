// The shape and twiddle factors of a block transform. block_fft-inl.h describes the algorithm.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "core/buffer.h"
#include "core/precision.h"

namespace wavebench::cpu {

/// A leaf has lanes * lanes points and at least one pass follows it. The last pass's rows are whole cache
/// lines.
constexpr std::int64_t smallest_block(int lanes) { return std::max(128, 2 * lanes * lanes); }

/// `index` with its log2(count) bits reversed.
constexpr std::int64_t bit_reversed(std::int64_t index, std::int64_t count) {
  std::int64_t reversed = 0;
  for (std::int64_t bit = 1; bit < count; bit *= 2) reversed = 2 * reversed + ((index & bit) != 0 ? 1 : 0);
  return reversed;
}

/// Joins `radix` transforms of `columns` cells each into one.
template <Real T>
struct FftPass {
  int radix = 0;
  std::int64_t columns = 0;
  /// Cells from one of those transforms to the next. The last pass adds one, which spreads its rows over the
  /// cache's sets.
  std::int64_t pitch = 0;
  /// (re, im) for each column and each row but the first.
  Buffer<T> twiddles;
};

template <Real T>
struct FftTables {
  FftTables(std::int64_t block, int lanes);

  std::int64_t points;
  /// Values of T in the work area of a transform. A spectrum has 2 * points.
  std::int64_t work_size = 0;
  /// One cell for each cell of a spectrum.
  Buffer<T> leaf_twiddles;
  /// In the order of the inverse transform.
  std::vector<FftPass<T>> passes;
};

/// The tables of one plan. Each is made when it is first asked for, and lasts as long as the cache.
template <Real T>
class TableCache {
 public:
  explicit TableCache(int lanes) : lanes_(lanes) {}

  const FftTables<T>& tables(std::int64_t block) {
    return tables_.try_emplace(block, block, lanes_).first->second;
  }
  /// For each frequency f of a share, a cell whose lane l is exp(2 pi i f l / block). A share is named by its
  /// cell in a leaf.
  const T* share_twiddles(std::int64_t block, std::int64_t share);
  /// The cell that turns one share's twiddles into another's.
  const T* turn_between(std::int64_t share, std::int64_t other);

 private:
  using Key = std::pair<std::int64_t, std::int64_t>;

  int lanes_;
  std::map<std::int64_t, FftTables<T>> tables_;
  std::map<Key, Buffer<T>> share_twiddles_;
  std::map<Key, Buffer<T>> turns_;
};

}  // namespace wavebench::cpu
