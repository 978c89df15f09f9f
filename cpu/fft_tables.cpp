#include "cpu/fft_tables.h"

#include <bit>
#include <cmath>
#include <numbers>

namespace wavebench::cpu {
namespace {

/// exp(2 pi i k / count). Only the first octant is computed: that is where sin and cos are most accurate.
class RootsOfUnity {
 public:
  explicit RootsOfUnity(std::int64_t count)
      : quarter_(count / 4),
        quarter_bits_(std::countr_zero(static_cast<std::uint64_t>(quarter_))),
        cosines_(quarter_ + 1) {
    for (std::int64_t k = 0; k <= quarter_ / 2; ++k) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(count);
      cosines_[quarter_ - k] = std::sin(angle);
      cosines_[k] = std::cos(angle);
    }
  }

  template <Real T>
  void get(std::int64_t k, T& re, T& im) const {
    const std::int64_t rest = k & (quarter_ - 1);
    const std::int64_t quadrant = k >> quarter_bits_;
    const bool odd = (quadrant & 1) != 0;
    const double sign = (quadrant & 2) != 0 ? -1 : 1;
    re = static_cast<T>(odd ? -sign * cosines_[quarter_ - rest] : sign * cosines_[rest]);
    im = static_cast<T>(sign * cosines_[odd ? rest : quarter_ - rest]);
  }

 private:
  std::int64_t quarter_;
  int quarter_bits_;
  Buffer<double> cosines_;
};

/// Few passes of nearly equal radix, the largest last.
std::vector<int> choose_radices(std::int64_t leaves) {
  constexpr int most_bits = 3;  // Radix 16 spills registers, and gains nothing.
  int bits = std::countr_zero(static_cast<std::uint64_t>(leaves));
  std::vector<int> radices;
  for (int passes = (bits + most_bits - 1) / most_bits; passes > 0; --passes) {
    radices.push_back(1 << (bits / passes));
    bits -= bits / passes;
  }
  return radices;
}

}  // namespace

template <Real T>
FftTables<T>::FftTables(std::int64_t block, int lanes) : points(block), leaf_twiddles(2 * block) {
  const RootsOfUnity roots(block);
  const std::int64_t cells = block / lanes;
  for (std::int64_t position = 0; position < cells; ++position) {
    const std::int64_t frequency = bit_reversed(position, cells);
    const std::int64_t lane = position % lanes;
    T* twiddle = leaf_twiddles.data() + (position - lane) * 2 * lanes + lane;
    for (std::int64_t phase = 0; phase < lanes; ++phase, twiddle += std::int64_t{2} * lanes) {
      roots.get(frequency * phase, twiddle[0], twiddle[lanes]);
    }
  }

  std::int64_t columns = lanes;
  for (const int radix : choose_radices(cells / lanes)) {
    FftPass<T> pass{radix, columns, columns, Buffer<T>(2 * columns * (radix - 1))};
    for (int row = 1; row < radix; ++row) {
      const std::int64_t step = bit_reversed(row, radix) * (block / (columns * radix));
      for (std::int64_t column = 0; column < columns; ++column) {
        T* twiddle = pass.twiddles.data() + 2 * (column * (radix - 1) + row - 1);
        roots.get(step * column, twiddle[0], twiddle[1]);
      }
    }
    passes.push_back(std::move(pass));
    columns *= radix;
  }
  FftPass<T>& last = passes.back();
  ++last.pitch;
  work_size = last.radix * last.pitch * 2 * lanes;
}

template struct FftTables<float>;
template struct FftTables<double>;

template <Real T>
const T* TableCache<T>::share_twiddles(std::int64_t block, std::int64_t share) {
  Buffer<T>& table = share_twiddles_[{block, share}];
  if (table.size() > 0) return table.data();
  table = Buffer<T>(2 * block);
  const RootsOfUnity roots(block);
  const std::int64_t cells = block / lanes_;
  for (std::int64_t position = 0; position < cells; ++position) {
    const std::int64_t frequency = bit_reversed(position, cells) + cells * bit_reversed(share, lanes_);
    T* cell = &table[position * 2 * lanes_];
    for (int lane = 0; lane < lanes_; ++lane) roots.get(frequency * lane, cell[lane], cell[lanes_ + lane]);
  }
  return table.data();
}

template <Real T>
const T* TableCache<T>::turn_between(std::int64_t share, std::int64_t other) {
  Buffer<T>& cell = turns_[{share, other}];
  if (cell.size() > 0) return cell.data();
  cell = Buffer<T>(std::int64_t{2} * lanes_);
  constexpr std::int64_t circle = 16;  // No vector has more lanes.
  const RootsOfUnity roots(circle);
  const std::int64_t step =
      circle + (bit_reversed(other, lanes_) - bit_reversed(share, lanes_)) * circle / lanes_;
  for (int lane = 0; lane < lanes_; ++lane) roots.get(step * lane, cell[lane], cell[lanes_ + lane]);
  return cell.data();
}

template class TableCache<float>;
template class TableCache<double>;

}  // namespace wavebench::cpu
