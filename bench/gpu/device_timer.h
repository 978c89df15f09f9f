#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "bench/gpu/stream_hold.h"
#include "bench/harness/checked_calls.h"
#include "gpu/device_buffer.h"

namespace wavebench::gpu {

/// `cold` flushes L2 before each call, outside the timing. `hot` leaves it as it is.
enum class Cache { cold, hot };

/// What is queued on either side of every call, and not timed.
struct UntimedWork {
  std::function<void()> input = [] {};
  std::function<void()> evidence = [] {};
};

/// A stream, and the timing of a measurement's calls on it by events. A call queues, in this order:
///
///     hold, input, flush, start event, the work, stop event, evidence
///
/// The hold is released once the stop event is queued, so the time has no launch latency in it. The input
/// comes after the hold, or work on another stream could be done, untimed, during the hold.
///
/// If a hold expires, that call is discarded and later ones have no hold. The first call loads the kernels,
/// which a hold could block, and is the one that --profile shows. So it has no hold and no flush, and its
/// evidence follows what other observers see of it.
class DeviceTimer : public CallObserver {
 public:
  DeviceTimer(const std::shared_ptr<Runtime>& runtime, Cache cache, UntimedWork untimed = {});

  Stream& stream() { return *stream_; }

  /// The device's seconds for what `enqueue` puts in the stream. Call it once from CheckedCalls::call.
  double time(const std::function<void()>& enqueue);

  void before_call(const Call& call) override;
  void after_call() override;
  bool discards_call() const override { return has_just_expired_; }
  /// Adds the kernels that ran, and the label `unblocked` if a hold has expired.
  void describe(Findings& findings) const override;

 private:
  void flush();

  DeviceBuffer<unsigned char> flush_;  ///< Empty for a hot cache.
  std::unique_ptr<Stream> stream_;
  std::unique_ptr<Event> start_;
  std::unique_ptr<Event> stop_;
  StreamHold hold_;
  UntimedWork untimed_;
  bool is_first_call_ = true;
  bool holds_ = true;
  bool has_just_expired_ = false;
};

/// Queues the filling that the call asks for, if any.
template <class T>
void start_output(const DeviceBuffer<T>& output, const Call& call, Stream& stream) {
  if (call.fill) stream.fill(output.data(), *call.fill, output.bytes());
}

}  // namespace wavebench::gpu
