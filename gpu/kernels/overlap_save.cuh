// What both FFT engines do at the two ends of a transform. A real mask filters two stretches of the signal at
// once, as the real and imaginary parts. Each yields `hop` outputs, and `gap` outputs lie between them. A
// complex mask filters one stretch.
#pragma once

#include "gpu/kernels/circular_mask.h"
#include "gpu/kernels/packed_values.h"
#include "gpu/kernels/signal_reader.cuh"

namespace wavebench::gpu {

template <class T>
static __device__ __forceinline__ Complex<T> operator*(Complex<T> a, Complex<T> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// A point of a mask's circle, divided by the circle's size, a power of two, on the inverse's behalf.
template <class T>
static __device__ __forceinline__ Complex<T> mask_point(DeviceSpan<const T> bank, int components,
                                                        const CircularMask& mask, int size, int point) {
  const int k = (point - mask.position) & (size - 1);
  if (k >= mask.taps) return {0, 0};
  const T scale = T{1} / static_cast<T>(size);
  const std::int64_t index = (mask.first_tap + k) * components;
  return {scale * load(bank, index), components == 2 ? scale * load(bank, index + 1) : T{0}};
}

/// The first output column of a tile.
static __device__ __forceinline__ std::int64_t tile_column(std::int64_t tile, int hop, int components) {
  return tile * hop * (components == 1 ? 2 : 1);
}

/// Reads points first, first + step, ... of the transform whose point 0 is `first_sample`.
template <int step, class T, int count>
static __device__ __forceinline__ void read_points(Complex<T> (&points)[count], int first,
                                                   const SignalWindow<T>& signal, std::int64_t first_sample,
                                                   int hop, int components, std::int64_t gap = 0) {
  const SignalReader<T> earlier(signal, first_sample + first);
  const SignalReader<T> later(signal, first_sample + first + hop + gap);
  WAVEBENCH_UNROLL
  for (int i = 0; i < count; ++i) points[i] = {earlier[i * step], components == 1 ? later[i * step] : T{0}};
}

/// Writes those of points first, first + step, ... that are valid outputs. Point 0 belongs in `column`.
template <int step, class T, int count>
static __device__ __forceinline__ void write_points(const Complex<T> (&points)[count], int first,
                                                    const OutputRows<T>& output, std::int64_t row,
                                                    std::int64_t column, int hop, int components,
                                                    std::int64_t gap = 0) {
  const DeviceSpan<T> values = output.values.from(row * output.stride + (column + first) * components);
  const int valid = clamp_count(output.count - column, hop) - first;
  if (components == 1) {
    const DeviceSpan<T> later = values.from(hop + gap);
    const int later_valid = clamp_count(output.count - column - hop - gap, hop) - first;
    WAVEBENCH_UNROLL
    for (int i = 0; i < count; ++i) {
      if (i * step < valid) store_streaming(values, i * step, points[i].re);
      if (i * step < later_valid) store_streaming(later, i * step, points[i].im);
    }
  } else if (reinterpret_cast<std::uintptr_t>(values.data) % sizeof(Complex<T>) == 0) {
    const DeviceSpan<Complex<T>> pairs = view_as<Complex<T>>(values);
    WAVEBENCH_UNROLL
    for (int i = 0; i < count; ++i) {
      if (i * step < valid) store_streaming(pairs, i * step, points[i]);
    }
  } else {
    WAVEBENCH_UNROLL
    for (int i = 0; i < count; ++i) {
      if (i * step < valid) store_streaming(values, 2 * i * step, points[i].re);
      if (i * step < valid) store_streaming(values, 2 * i * step + 1, points[i].im);
    }
  }
}

}  // namespace wavebench::gpu
