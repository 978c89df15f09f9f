#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/precision.h"

namespace wavebench {

/// One or more masks, all real or all complex: a flat array of taps and the exclusive scan of the lengths.
/// A complex tap is two values, real then imaginary. A bank never changes, and its copies share their taps.
class MaskBank {
 public:
  /// Throws InputError for no masks, an empty mask, a tap that is not finite, or sizes that disagree.
  MaskBank(std::vector<double> values, std::span<const std::int64_t> lengths, bool is_complex);

  static MaskBank from_real(const std::vector<std::vector<double>>& masks);
  static MaskBank from_complex(const std::vector<std::vector<std::complex<double>>>& masks);

  /// The number of masks.
  std::int64_t size() const { return static_cast<std::int64_t>(data_->offsets.size()) - 1; }
  bool is_complex() const { return components_ == 2; }
  /// Values in a tap and in an output sample: 1 or 2.
  int components() const { return components_; }

  /// The taps of mask `index`.
  std::int64_t length(std::int64_t index) const { return offset(index + 1) - offset(index); }
  std::vector<std::int64_t> lengths() const { return lengths(0, size()); }
  /// The tap that meets sample n in output n: y[n] = sum of h[k] x[n + centre - k].
  std::int64_t centre(std::int64_t index) const { return (length(index) - 1) / 2; }
  std::int64_t max_length() const { return data_->max_length; }
  std::int64_t total_taps() const { return data_->offsets.back(); }

  /// The length(index) * components() values of a mask.
  std::span<const double> mask(std::int64_t index) const;
  std::complex<double> tap(std::int64_t index, std::int64_t k) const;
  std::span<const double> values() const { return data_->values; }
  /// Where each mask starts, in taps, followed by total_taps().
  std::span<const std::int64_t> offsets() const { return data_->offsets; }

  /// The bank as an engine of that precision sees it.
  MaskBank rounded(Precision precision) const;
  /// Masks first..first+count-1 as a bank of their own.
  MaskBank slice(std::int64_t first, std::int64_t count) const;

  /// Throws InputError if a tap would overflow in that precision.
  void check_fits(Precision precision) const;

 private:
  struct Data {
    std::vector<double> values;
    std::vector<std::int64_t> offsets;
    std::int64_t max_length = 0;
    double largest_value = 0;
  };

  std::int64_t offset(std::int64_t index) const { return data_->offsets[static_cast<std::size_t>(index)]; }
  std::vector<std::int64_t> lengths(std::int64_t first, std::int64_t count) const;

  std::shared_ptr<const Data> data_;
  int components_;
};

/// The same masks, with imaginary parts of zero if they have none.
MaskBank as_complex(const MaskBank& bank);

}  // namespace wavebench
