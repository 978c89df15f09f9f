#include "core/mask_bank.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <string>

#include "core/error.h"
#include "core/text.h"

namespace wavebench {

MaskBank::MaskBank(std::vector<double> values, std::span<const std::int64_t> lengths, bool is_complex)
    : components_(is_complex ? 2 : 1) {
  if (lengths.empty()) throw InputError("the bank has no masks: give at least one scale or mask");
  const auto mismatch = [&] {
    return InputError("the masks' lengths do not add up to the bank's " + std::to_string(values.size()) +
                      " values");
  };
  auto data = std::make_shared<Data>();
  data->offsets.reserve(lengths.size() + 1);
  data->offsets.push_back(0);
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] < 1) throw InputError("mask " + std::to_string(i) + " has no taps: give it at least one");
    const std::int64_t first = data->offsets.back();
    if (lengths[i] > std::ssize(values) / components_ - first) throw mismatch();
    const double* mask = values.data() + first * components_;
    for (std::int64_t k = 0; k < lengths[i] * components_; ++k) {
      if (!std::isfinite(mask[k])) {
        throw InputError("tap " + std::to_string(k / components_) + " of mask " + std::to_string(i) + " is " +
                         format_number(mask[k]) + ": taps must be finite");
      }
      if (std::abs(mask[k]) > data->largest_value) data->largest_value = std::abs(mask[k]);
    }
    data->offsets.push_back(first + lengths[i]);
    data->max_length = std::max(data->max_length, lengths[i]);
  }
  if (data->offsets.back() * components_ != std::ssize(values)) throw mismatch();
  data->values = std::move(values);
  data_ = std::move(data);
}

MaskBank MaskBank::from_real(const std::vector<std::vector<double>>& masks) {
  std::vector<double> values;
  std::vector<std::int64_t> lengths;
  for (const auto& mask : masks) {
    values.insert(values.end(), mask.begin(), mask.end());
    lengths.push_back(std::ssize(mask));
  }
  return {std::move(values), lengths, false};
}

MaskBank MaskBank::from_complex(const std::vector<std::vector<std::complex<double>>>& masks) {
  std::vector<double> values;
  std::vector<std::int64_t> lengths;
  for (const auto& mask : masks) {
    for (const auto& tap : mask) values.insert(values.end(), {tap.real(), tap.imag()});
    lengths.push_back(std::ssize(mask));
  }
  return {std::move(values), lengths, true};
}

std::span<const double> MaskBank::mask(std::int64_t index) const {
  return values().subspan(static_cast<std::size_t>(offset(index) * components_),
                          static_cast<std::size_t>(length(index) * components_));
}

std::complex<double> MaskBank::tap(std::int64_t index, std::int64_t k) const {
  const double* value = data_->values.data() + (offset(index) + k) * components_;
  return {value[0], is_complex() ? value[1] : 0};
}

MaskBank MaskBank::rounded(Precision precision) const {
  if (precision == Precision::f64) return *this;
  check_fits(precision);
  std::vector<double> taps = data_->values;
  for (double& value : taps) value = round_to_f32(value);
  return {std::move(taps), lengths(0, size()), is_complex()};
}

MaskBank MaskBank::slice(std::int64_t first, std::int64_t count) const {
  if (first < 0 || count < 1 || count > size() - first) {
    throw InputError("cannot take " + std::to_string(count) + " masks from mask " + std::to_string(first) +
                     " of a bank of " + std::to_string(size()));
  }
  const double* taps = data_->values.data();
  return {{taps + offset(first) * components_, taps + offset(first + count) * components_},
          lengths(first, count),
          is_complex()};
}

void MaskBank::check_fits(Precision precision) const {
  if (precision == Precision::f32 && data_->largest_value > std::numeric_limits<float>::max()) {
    throw InputError("a tap of size " + format_number(data_->largest_value) +
                     " does not fit in f32: use f64");
  }
}

std::vector<std::int64_t> MaskBank::lengths(std::int64_t first, std::int64_t count) const {
  std::vector<std::int64_t> result;
  result.reserve(static_cast<std::size_t>(count));
  for (std::int64_t i = first; i < first + count; ++i) result.push_back(length(i));
  return result;
}

MaskBank as_complex(const MaskBank& bank) {
  if (bank.is_complex()) return bank;
  std::vector<double> values;
  for (const double tap : bank.values()) values.insert(values.end(), {tap, 0});
  return {std::move(values), bank.lengths(), true};
}

}  // namespace wavebench
