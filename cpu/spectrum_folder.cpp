#include "cpu/spectrum_folder.h"

namespace wavebench::cpu {

SpectrumFolder::SpectrumFolder(std::int64_t fold, std::int64_t points, int lanes)
    : lanes_(lanes), ranges_(fold & -fold), phases_(fold / ranges_) {
  // A range is the top bits of a frequency, and so the lowest of its reversal.
  for (std::int64_t range = 0; range < ranges_; ++range) range_places_.push_back(place_of(range));
  bin_places_.resize(static_cast<std::size_t>(points));
  for (std::int64_t index = 0; index < points; ++index) {
    const std::int64_t place = place_of(index);
    bin_places_[place / (2 * lanes_) * lanes_ + place % lanes_] = place_of(index * ranges_);
  }
}

// A spectrum is in bit-reversed order, with each leaf transposed.
std::int64_t SpectrumFolder::place_of(std::int64_t index) const {
  const std::int64_t leaf = index / (lanes_ * lanes_);
  return (leaf * lanes_ + index % lanes_) * 2 * lanes_ + index / lanes_ % lanes_;
}

template <Real T>
void SpectrumFolder::cut(const T* spectrum, std::span<const std::int64_t> slabs, std::int64_t stride,
                         T* to) const {
  const std::int64_t lanes = lanes_;
  for (std::size_t first = 0; first < bin_places_.size(); first += lanes, to += stride * 2 * lanes) {
    const std::int64_t* places = &bin_places_[first];
    T* cell = to;
    for (const std::int64_t slab : slabs) {
      const T* range = spectrum + range_places_[slab & (ranges_ - 1)];
      for (std::int64_t lane = 0; lane < lanes; ++lane) {
        cell[lane] = range[places[lane]];
        cell[lanes + lane] = range[places[lane] + lanes];
      }
      cell += 2 * lanes;
    }
  }
}

template void SpectrumFolder::cut(const float*, std::span<const std::int64_t>, std::int64_t, float*) const;
template void SpectrumFolder::cut(const double*, std::span<const std::int64_t>, std::int64_t, double*) const;

}  // namespace wavebench::cpu
