#pragma once

#include "peers/intel/ipp_calls.h"
#include "peers/intel/row_filters.h"

namespace wavebench::intel {

/// ippsFIRSR, as a Filter of row_filters.h.
template <class T>
class IppFir {
 public:
  explicit IppFir(const std::vector<T>& taps) : taps_(static_cast<int>(taps.size())) {
    int spec_bytes = 0;
    check_ipp(ippsFIRSRGetSize(taps_, Ipp<T>::type, &spec_bytes, &scratch_bytes_));
    memory_ = Buffer<std::uint8_t>(spec_bytes);
    spec_ = reinterpret_cast<typename Ipp<T>::FirSpec*>(memory_.data());
    // The two methods take equally long at about this length.
    constexpr int least = 80;
    check_ipp(Ipp<T>::fir_init(taps.data(), taps_, taps_ < least ? ippAlgDirect : ippAlgFFT, spec_));
  }

  std::int64_t scratch_bytes() const { return scratch_bytes_; }

  /// The samples before the first output's own are IPP's delay line.
  void apply(const T* input, int count, T* output, std::uint8_t* scratch) const {
    check_ipp(Ipp<T>::fir(input + taps_ - 1, output, count, spec_, input, nullptr, scratch));
  }

 private:
  int taps_;
  int scratch_bytes_ = 0;
  Buffer<std::uint8_t> memory_;
  typename Ipp<T>::FirSpec* spec_ = nullptr;
};

}  // namespace wavebench::intel
