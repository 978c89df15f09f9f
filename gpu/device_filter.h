// Convolution of data that is already on the device.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "core/engine.h"
#include "gpu/device_bank.h"

namespace wavebench::gpu {

/// Counts of work by name, such as {{"fft_transforms", 8463}}.
using Counters = std::map<std::string, std::int64_t>;

/// A bank, planned for one of the GPU engines.
template <Real T>
class DeviceFilter {
 public:
  DeviceFilter(const DeviceFilter&) = delete;
  DeviceFilter& operator=(const DeviceFilter&) = delete;
  virtual ~DeviceFilter() = default;

  /// Queues the work of Engine::run, and returns without allocating or waiting. Nothing needs to be aligned
  /// beyond T. One filter's runs must not overlap in time. Throws InputError if the sizes disagree.
  void enqueue(SignalWindow<T> signal, SampleRange range, DeviceSpan<T> output, std::int64_t row_stride,
               Stream& stream);

  /// Throws InputError unless `range` lies within `samples`, and its rows fit that output.
  void check_layout(std::int64_t samples, SampleRange range, std::int64_t output_size,
                    std::int64_t row_stride) const {
    check_output_layout(rows_, samples, range, output_size, row_stride);
  }

  /// What a run of this many samples does. Its benchmark cases record these as counters.
  virtual Counters counters(std::int64_t /*samples*/) const { return {}; }

  const std::shared_ptr<Runtime>& runtime() const { return runtime_; }
  std::int64_t masks() const { return rows_.size(); }
  int components() const { return rows_.components(); }
  std::int64_t max_length() const { return max_length_; }

 protected:
  explicit DeviceFilter(const DeviceBank<T>& bank);

 private:
  /// The output is checked, and not empty.
  virtual void launch(const SignalWindow<T>& signal, const OutputRows<T>& output, Stream& stream) = 0;

  std::shared_ptr<Runtime> runtime_;
  MaskBank rows_;  ///< A bank of single taps whose output has the same shape.
  std::int64_t max_length_;
};

/// Plans one of device_engines(), such as `gpu-fft`, for ranges of any size but at its best for those of
/// `samples`. The filter no longer needs the bank. Throws InputError for an unknown name or a bad setting.
template <Real T>
std::unique_ptr<DeviceFilter<T>> plan_filter(std::string_view engine, const DeviceBank<T>& bank,
                                             std::int64_t samples, const Settings& settings = {});

}  // namespace wavebench::gpu
