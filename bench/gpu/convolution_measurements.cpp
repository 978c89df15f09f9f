#include "bench/convolution/convolution_judge.h"
#include "bench/gpu/measurements.h"
#include "bench/harness/memory.h"
#include "system/threads.h"

namespace wavebench::gpu {
namespace {

/// The host never waits between queuing a call's input and queuing the copies of its spots. So work on a
/// stream that does not wait for this one meets the old signal, and work that this one does not wait for
/// misses the spots.
template <Real T>
class KernelMeasurement : public CheckedCalls {
 public:
  KernelMeasurement(std::unique_ptr<DeviceFilter<T>> filter, const MaskBank& bank, const Workload& workload,
                    Cache cache, bool is_direct)
      : CheckedCalls(full_check_seconds(bank, workload.samples)),
        filter_(std::move(filter)),
        signal_(filter_->runtime(), workload.samples),
        output_(filter_->runtime(), workload.output_values()),
        timer_(add_observer(std::make_unique<DeviceTimer>(
            filter_->runtime(), cache,
            UntimedWork{[this] { queue_input(); }, [this] { queue_evidence(); }}))),
        judge_({{bank, workload.samples, precision_of<T>}}, workload.signal, thread_count(0)),
        staged_signal_(filter_->runtime(), workload.samples),
        spots_(filter_->runtime(), std::ssize(judge_.spot_offsets()) * bank.components()),
        tap_bytes_(std::ssize(bank.values()) * std::int64_t{sizeof(T)}),
        flops_(is_direct ? 2 * workload.multiply_adds() : 0) {
    require_memory(static_cast<double>(output_.bytes()));
    downloaded_ = Buffer<T>(output_.size());
  }

 private:
  static std::span<T> view(const PinnedBuffer<T>& buffer) {
    return {buffer.data(), buffer.data() + buffer.size()};
  }
  typename ConvolutionJudge<T>::Evidence evidence() const { return {view(staged_signal_), view(spots_)}; }

  void renew(const Call& call) override {
    judge_.renew(call);
    judge_.signal().copy_to(view(staged_signal_));
  }

  void queue_input() {
    start_output(output_, current(), timer_.stream());
    timer_.stream().copy(signal_.data(), staged_signal_.data(), signal_.bytes(), Copy::to_device);
  }

  double call() override {
    const std::int64_t stride = output_.size() / filter_->masks();
    return timer_.time([&] {
      filter_->enqueue({signal_.span()}, {0, signal_.size()}, output_.span(), stride, timer_.stream());
    });
  }

  void queue_evidence() {
    const int components = filter_->components();
    for (T* spot = spots_.data(); const std::int64_t offset : judge_.spot_offsets()) {
      timer_.stream().copy(spot, output_.data() + offset, components * std::int64_t{sizeof(T)},
                           Copy::to_host);
      spot += components;
    }
    timer_.stream().copy(staged_signal_.data(), signal_.data(), signal_.bytes(), Copy::to_host);
  }

  bool passes_spot_check() override {
    timer_.stream().synchronize();
    return judge_.passes_spot_check(evidence());
  }

  void download_output() {
    timer_.stream().copy_now(downloaded_.data(), output_.data(), output_.bytes(), Copy::to_host);
  }

  Findings check_all() override {
    download_output();
    Findings findings = judge_.check_all(evidence(), downloaded_.span(), [&] {
      { const DeviceBuffer<T> released(filter_->runtime(), 1); }  // Releasing waits for every stream.
      download_output();
    });
    findings.items = static_cast<double>(signal_.size() * filter_->masks());
    findings.labels["item"] = "coef";
    for (const auto& [name, count] : filter_->counters(signal_.size())) {
      findings.counters[name] = static_cast<double>(count);
    }
    findings.bytes = static_cast<double>(signal_.bytes() + tap_bytes_ + output_.bytes());
    findings.flops = flops_;
    return findings;
  }

  std::unique_ptr<DeviceFilter<T>> filter_;
  DeviceBuffer<T> signal_;
  DeviceBuffer<T> output_;
  DeviceTimer& timer_;
  ConvolutionJudge<T> judge_;
  PinnedBuffer<T> staged_signal_;  ///< On its way to the device, and then back.
  PinnedBuffer<T> spots_;
  Buffer<T> downloaded_;
  std::int64_t tap_bytes_;
  double flops_;
};

}  // namespace

template <Real T>
std::unique_ptr<Measurement> measure_kernels(std::unique_ptr<DeviceFilter<T>> filter, const MaskBank& bank,
                                             const Workload& workload, Cache cache, bool is_direct) {
  return std::make_unique<KernelMeasurement<T>>(std::move(filter), bank, workload, cache, is_direct);
}

template std::unique_ptr<Measurement> measure_kernels(std::unique_ptr<DeviceFilter<float>>, const MaskBank&,
                                                      const Workload&, Cache, bool);
template std::unique_ptr<Measurement> measure_kernels(std::unique_ptr<DeviceFilter<double>>, const MaskBank&,
                                                      const Workload&, Cache, bool);

}  // namespace wavebench::gpu
