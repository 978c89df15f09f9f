#include "bench/gpu/device_timer.h"

#include <utility>

#include "bench/gpu/kernel_findings.h"

namespace wavebench::gpu {
namespace {

/// Does a step that queues work behind the hold. If it throws, cleaning up would wait for the stream.
template <class Step>
void releasing_on_failure(StreamHold& hold, const Step& step) {
  try {
    step();
  } catch (...) {
    hold.release();
    throw;
  }
}

}  // namespace

// Twice the size of L2, which need not evict its oldest lines first.
DeviceTimer::DeviceTimer(const std::shared_ptr<Runtime>& runtime, Cache cache, UntimedWork untimed)
    : flush_(runtime, cache == Cache::cold ? 2 * runtime->properties().l2_bytes : 0),
      stream_(runtime->make_stream()),
      start_(runtime->make_event()),
      stop_(runtime->make_event()),
      hold_(runtime),
      untimed_(std::move(untimed)) {}

void DeviceTimer::flush() {
  if (flush_.size() > 0) stream_->fill(flush_.data(), 0, flush_.bytes());
}

void DeviceTimer::before_call(const Call& call) {
  is_first_call_ = call.index == 0;
  if (is_first_call_) return untimed_.input();
  if (call.index == 1) flush();  // Whatever CUDA must load for a flush, it loads before the first hold.
  if (holds_) hold_.begin(*stream_);
  releasing_on_failure(hold_, [&] {
    untimed_.input();
    flush();
  });
}

double DeviceTimer::time(const std::function<void()>& enqueue) {
  releasing_on_failure(hold_, [&] {
    stream_->record(*start_);
    enqueue();
    stream_->record(*stop_);
  });
  hold_.release();
  if (!is_first_call_) untimed_.evidence();
  return stop_->seconds_since(*start_);
}

void DeviceTimer::after_call() {
  if (is_first_call_) untimed_.evidence();
  has_just_expired_ = holds_ && hold_.has_expired();
  if (has_just_expired_) holds_ = false;
}

void DeviceTimer::describe(Findings& findings) const {
  std::vector<KernelUse> kernels = stream_->noted_kernels();
  std::erase_if(kernels, [](const KernelUse& use) { return use.name == hold_kernel_name; });
  add_kernels(findings, kernels);
  if (!holds_) findings.labels["unblocked"] = "true";
}

}  // namespace wavebench::gpu
