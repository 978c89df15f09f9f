// The functions of Intel's IPP that the peers use, by precision.
#pragma once

#include <ipp.h>

#include <string>

#include "core/error.h"

namespace wavebench::intel {

/// Warnings, which are above zero, pass.
inline void check_ipp(IppStatus status) {
  if (status < ippStsNoErr) throw Error(std::string("IPP failed: ") + ippGetStatusString(status));
}

template <class T>
struct Ipp;

template <>
struct Ipp<float> {
  using Complex = Ipp32fc;
  using FirSpec = IppsFIRSpec_32f;
  using FftSpec = IppsFFTSpec_C_32fc;
  static constexpr IppDataType type = ipp32f;
  static constexpr auto fir_init = ippsFIRSRInit_32f;
  static constexpr auto fir = ippsFIRSR_32f;
  static constexpr auto fft_sizes = ippsFFTGetSize_C_32fc;
  static constexpr auto fft_init = ippsFFTInit_C_32fc;
  static constexpr auto forward = ippsFFTFwd_CToC_32fc_I;
  static constexpr auto inverse = ippsFFTInv_CToC_32fc_I;
  static constexpr auto multiply = ippsMul_32fc;
};

template <>
struct Ipp<double> {
  using Complex = Ipp64fc;
  using FirSpec = IppsFIRSpec_64f;
  using FftSpec = IppsFFTSpec_C_64fc;
  static constexpr IppDataType type = ipp64f;
  static constexpr auto fir_init = ippsFIRSRInit_64f;
  static constexpr auto fir = ippsFIRSR_64f;
  static constexpr auto fft_sizes = ippsFFTGetSize_C_64fc;
  static constexpr auto fft_init = ippsFFTInit_C_64fc;
  static constexpr auto forward = ippsFFTFwd_CToC_64fc_I;
  static constexpr auto inverse = ippsFFTInv_CToC_64fc_I;
  static constexpr auto multiply = ippsMul_64fc;
};

}  // namespace wavebench::intel
