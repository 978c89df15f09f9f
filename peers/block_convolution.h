// Fused overlap-save on another library's FFT, of the kind that one block of threads computes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpu/device_registry.h"
#include "gpu/kernels/circular_mask.h"
#include "gpu/kernels/packed_values.h"

namespace wavebench::gpu {

/// Masks that share the transforms of the signal.
struct BlockGroup {
  std::int64_t first_mask;  ///< Among the rows, and among the spectra.
  int masks;
  int hop;    ///< The valid outputs of a transform.
  int reach;  ///< The samples that a transform needs before its first output.
};

template <class T>
struct BlockSpectraArguments {
  DeviceSpan<const T> bank;
  DeviceSpan<const CircularMask> masks;
  DeviceSpan<Complex<T>> spectra;
  int components;
};

template <class T>
struct BlockConvolveArguments {
  DeviceSpan<const Complex<T>> spectra;
  DeviceSpan<const BlockGroup> groups;
  DeviceSpan<const std::int64_t> rows;
  SignalWindow<T> signal;
  OutputRows<T> output;
  int components;
  unsigned tiles;  ///< Of the group that has most.
};

/// The two kernels of block_convolution.cuh, on one of the library's FFTs.
struct BlockKernels {
  Precision precision;
  int size;
  int shared_bytes;
  KernelCode make_spectra;
  KernelCode convolve;
};

/// An engine on these kernels, which gives short masks to the tiered kernel as gpu-fft does. Planning throws
/// Unavailable for a mask that takes over three quarters of the largest FFT that the device has room for.
DeviceEngineInfo block_convolution_engine(const std::string& name, const std::string& description,
                                          const std::vector<BlockKernels>& kernels);

}  // namespace wavebench::gpu
