#include "gpu/device_engine.h"

#include <algorithm>
#include <vector>

#include "core/text.h"

namespace wavebench::gpu {
namespace {

constinit thread_local const Computing* current_computing = nullptr;

template <class T>
Computing::Array array_of(const char* name, const T* data, std::int64_t size) {
  return {name, data, static_cast<std::size_t>(size) * sizeof(T)};
}

}  // namespace

template <Real T>
DeviceEngineOf<T>::DeviceEngineOf(const DevicePlan<T>& plan)
    : DeviceFilter<T>(plan.bank),
      most_samples_(plan.samples),
      bank_(plan.bank.to_host(*plan.bank.runtime()->make_stream())),
      settings_(plan.settings),
      taps_(plan.bank.runtime(), bank_),
      offsets_(upload(plan.bank.runtime(), std::vector(bank_.offsets().begin(), bank_.offsets().end()))) {}

template <Real T>
std::int64_t DeviceEngineOf<T>::setting(const std::string& name) const {
  const auto found = settings_.find(name);
  if (found == settings_.end()) throw InputError("the engine did not declare a setting " + quote(name));
  return found->second;
}

template <Real T>
void DeviceEngineOf<T>::launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) {
  for (std::int64_t done = 0; done < output.count; done += most_samples_) {
    launch_piece(signal,
                 {output.values.from(done * this->components()), output.stride, output.begin + done,
                  std::min(most_samples_, output.count - done)},
                 stream);
  }
}

template <Real T>
void DeviceEngineOf<T>::launch_piece(const SignalWindow<T>& signal, const OutputRows<T>& output,
                                     Stream& stream) {
  const std::int64_t output_values = (this->masks() - 1) * output.stride + output.count * this->components();
  const Computing computing{stream,
                            {array_of("the signal", signal.samples.data, signal.samples.size),
                             array_of("the output", output.values.data, output_values),
                             array_of("the taps", taps_.values().data(), taps_.values().size()),
                             array_of("the offsets", offsets_.data(), offsets_.size())}};
  const auto restore = [outer = current_computing](const Computing*) { current_computing = outer; };
  const std::unique_ptr<const Computing, decltype(restore)> scope(current_computing = &computing, restore);
  compute({.signal = signal.samples.data,
           .samples = signal.samples.size,
           .begin = output.begin - signal.first,
           .count = output.count,
           .taps = taps_.values().data(),
           .offsets = offsets_.data(),
           .masks = this->masks(),
           .components = this->components(),
           .output = output.values.data,
           .row_stride = output.stride,
           .stream = stream.native()});
}

template class DeviceEngineOf<float>;
template class DeviceEngineOf<double>;

const Computing* Computing::current() { return current_computing; }

void require_shared_memory(const std::string& kernel, std::size_t bytes, std::size_t most_bytes) {
  if (bytes <= most_bytes) return;
  throw Unavailable(kernel + " asks for " + std::to_string(bytes) +
                    " bytes of dynamic shared memory, and a block can have " + std::to_string(most_bytes));
}

}  // namespace wavebench::gpu
