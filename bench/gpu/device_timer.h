#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "bench/harness/checked_calls.h"
#include "gpu/device_buffer.h"

namespace wavebench::gpu {

/// `cold` flushes L2 before each call, outside the timing. `hot` leaves it as it is.
enum class Cache { cold, hot };

/// A stream, and the timing of its work by events.
class DeviceTimer {
 public:
  DeviceTimer(const std::shared_ptr<Runtime>& runtime, Cache cache);

  Stream& stream() { return *stream_; }

  /// The device's seconds for what `enqueue` puts in the stream. What `then` puts there follows at once, and
  /// is not timed.
  double time(const std::function<void()>& enqueue, const std::function<void()>& then = {});

 private:
  DeviceBuffer<unsigned char> flush_;  ///< Empty for a hot cache.
  std::unique_ptr<Stream> stream_;
  std::unique_ptr<Event> start_;
  std::unique_ptr<Event> stop_;
};

/// Queues the filling that the call asks for, if any.
template <class T>
void start_output(const DeviceBuffer<T>& output, const Call& call, Stream& stream) {
  if (call.fill) stream.fill(output.data(), *call.fill, output.bytes());
}

}  // namespace wavebench::gpu
