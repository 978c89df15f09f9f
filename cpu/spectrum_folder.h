// Keeping every D-th output of a circular convolution is the same as adding up D *slabs* of the product, and
// inverting at a D-th of the size. Write D as P F, with P odd and F a power of two. The block is dealt into
// P phases, each of which has a transform, and each of those spectra is cut into F ranges of frequencies.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/fft_tables.h"

namespace wavebench::cpu {

/// Slab s is range s % F of phase s / F. Ranges are numbered in bit-reversed order.
class SpectrumFolder {
 public:
  /// A slab has `points` bins.
  SpectrumFolder(std::int64_t fold, std::int64_t points, int lanes);

  std::int64_t phases() const { return phases_; }
  std::int64_t ranges() const { return ranges_; }

  /// Copies slabs of one phase's spectrum, in the order that a transform of `points` expects. Their cells
  /// alternate: cell c of slabs[i] becomes cell c * stride + i of `to`.
  template <Real T>
  void cut(const T* spectrum, std::span<const std::int64_t> slabs, std::int64_t stride, T* to) const;

 private:
  /// Where the real part lies of the bin whose frequency, bit-reversed, is `index`.
  std::int64_t place_of(std::int64_t index) const;

  std::int64_t lanes_;
  std::int64_t ranges_;
  std::int64_t phases_;
  std::vector<std::int64_t> bin_places_;    ///< In range 0, of each lane of each cell of a slab.
  std::vector<std::int64_t> range_places_;  ///< What each range adds to those.
};

}  // namespace wavebench::cpu
