#include "gpu/device_filter.h"

#include <functional>

namespace wavebench::gpu {

template <Real T>
DeviceFilter<T>::DeviceFilter(const DeviceBank<T>& bank)
    : runtime_(bank.runtime()),
      rows_(std::vector<double>(bank.size() * bank.components()), std::vector<std::int64_t>(bank.size(), 1),
            bank.components() == 2),
      max_length_(bank.max_length()) {}

template <Real T>
void DeviceFilter<T>::enqueue(SignalWindow<T> signal, SampleRange range, DeviceSpan<T> output,
                              std::int64_t row_stride, Stream& stream) {
  check_layout(range.end, range, output.size, row_stride);
  if (range.size() == 0) return;
  const DeviceSpan<const T> samples = signal.samples;
  if (samples.data == nullptr || samples.size < 1 || output.data == nullptr) {
    throw InputError("the signal and the output need device memory of at least one sample");
  }
  const T* output_end = output.data + (masks() - 1) * row_stride + range.size() * components();
  const std::less<const T*> before;
  if (before(samples.data, output_end) && before(output.data, samples.data + samples.size)) {
    throw InputError("the output overlaps the signal: give it a buffer of its own");
  }
  launch(signal, {output, row_stride, range.begin, range.size()}, stream);
}

template class DeviceFilter<float>;
template class DeviceFilter<double>;

}  // namespace wavebench::gpu
