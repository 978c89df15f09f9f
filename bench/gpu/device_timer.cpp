#include "bench/gpu/device_timer.h"

namespace wavebench::gpu {

// Twice the size of L2, which need not evict its oldest lines first.
DeviceTimer::DeviceTimer(const std::shared_ptr<Runtime>& runtime, Cache cache)
    : flush_(runtime, cache == Cache::cold ? 2 * runtime->properties().l2_bytes : 0),
      stream_(runtime->make_stream()),
      start_(runtime->make_event()),
      stop_(runtime->make_event()) {}

double DeviceTimer::time(const std::function<void()>& enqueue, const std::function<void()>& then) {
  if (flush_.size() > 0) stream_->fill(flush_.data(), 0, flush_.bytes());
  stream_->record(*start_);
  enqueue();
  stream_->record(*stop_);
  if (then) then();
  return stop_->seconds_since(*start_);
}

}  // namespace wavebench::gpu
