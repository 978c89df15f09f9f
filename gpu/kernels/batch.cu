// A thread owns one padded sample, or one column of one row. Neighbouring threads write neighbouring values.
#include "gpu/kernels/batch.h"

#include <cmath>

#include "gpu/kernels/dialect.cuh"

namespace wavebench::gpu {
namespace {

template <class T>
__device__ __forceinline__ void pad(const PadArguments<T>& in) {
  const std::int64_t index = std::int64_t{blockIdx.x} * batch_threads + threadIdx.x;
  if (index >= in.padded.size) return;
  const std::int64_t source = sample_at(index - in.before, in.signal.size, in.rule);
  store(in.padded, index, source < 0 ? T{0} : load(in.signal, source));
}

template <class T>
__device__ __forceinline__ void reduce(const ReduceArguments<T>& in) {
  const std::int64_t index = std::int64_t{blockIdx.x} * batch_threads + threadIdx.x;
  const std::int64_t row = index / in.columns;
  const std::int64_t column = index - row * in.columns;
  if (row >= in.rows) return;
  const std::int64_t from = row * in.coefficient_stride + column * in.hop * in.components;
  const T re = load(in.coefficients, from);
  const T im = in.components == 2 ? load(in.coefficients, from + 1) : T{0};
  const DeviceSpan<T> output = in.output.from(row * in.output_stride);
  if (in.kind == OutputKind::coefficients) {
    store(output, column * in.components, re);
    if (in.components == 2) store(output, 2 * column + 1, im);
  } else {
    store(output, column, in.kind == OutputKind::power ? re * re + im * im : std::hypot(re, im));
  }
}

}  // namespace

WAVEBENCH_KERNEL(pad_f32, pad, batch_threads, 4, PadArguments<float>)
WAVEBENCH_KERNEL(pad_f64, pad, batch_threads, 4, PadArguments<double>)
WAVEBENCH_KERNEL(reduce_f32, reduce, batch_threads, 4, ReduceArguments<float>)
WAVEBENCH_KERNEL(reduce_f64, reduce, batch_threads, 4, ReduceArguments<double>)

KernelList batch_kernels(ThisBuild) { return {pad_f32(), pad_f64(), reduce_f32(), reduce_f64()}; }

}  // namespace wavebench::gpu
