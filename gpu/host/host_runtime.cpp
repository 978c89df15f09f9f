#include "gpu/host/host_runtime.h"

#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "gpu/host/fftw_batch.h"
#include "gpu/host/host_device.h"

namespace wavebench::gpu::host {
namespace {

class HostFft : public BatchedFft {
 public:
  HostFft(Precision precision, std::int64_t size, std::int64_t batch)
      : bytes_(size * batch * (precision == Precision::f32 ? 8 : 16)),
        transform_(plan_fftw_batch(precision, size, batch)) {}

  void enqueue(void* device_memory, Direction direction, Stream& stream) override {
    HostMemory::Lock()->require(Memory::device, device_memory, bytes_);
    static_cast<HostStream&>(stream).push(
        [=, transform = transform_] { transform(device_memory, direction); });
  }

 private:
  std::int64_t bytes_;
  BatchTransform transform_;
};

class HostRuntime : public Runtime {
 public:
  explicit HostRuntime(const Options& options)
      : device_(std::make_shared<HostDevice>(options)), properties_(properties_of(options)) {}

  const DeviceProperties& properties() const override { return properties_; }
  std::int64_t free_bytes() override { return device_->free_bytes(); }
  void* allocate(Memory kind, std::int64_t bytes) override { return device_->allocate(kind, bytes); }

  void release(Memory /*kind*/, void* memory) noexcept override { device_->release(memory); }

  bool is_pinned(const void* memory, std::int64_t bytes) override {
    return HostMemory::Lock()->holds(Memory::pinned, memory, bytes);
  }

  std::unique_ptr<Stream> make_stream() override { return std::make_unique<HostStream>(device_); }

  std::unique_ptr<Stream> borrow_stream(CUstream_st* /*stream*/) override {
    throw InputError("the host layer cannot use a CUDA stream: take one from make_stream");
  }

  std::unique_ptr<Event> make_event() override { return std::make_unique<HostEvent>(); }

  std::unique_ptr<BatchedFft> plan_fft(Precision precision, std::int64_t size, std::int64_t batch) override {
    return std::make_unique<HostFft>(precision, size, batch);
  }

  std::string take_suspicion() override { return std::exchange(device_->suspicion, {}); }

 private:
  std::shared_ptr<HostDevice> device_;
  DeviceProperties properties_;
};

}  // namespace

std::vector<std::string> order_names() { return {"forward", "reverse", "shuffled"}; }

Order parse_order(std::string_view text) {
  const std::vector<std::string> names = order_names();
  const auto name = text.empty() ? names.begin() : std::ranges::find(names, text);
  if (name == names.end()) {
    throw InputError("the host layer has no variant " + quote(text) + ": use one of " + join(names, ", "));
  }
  return static_cast<Order>(name - names.begin());
}

DeviceProperties properties_of(const Options& options) {
  return {.name = "host layer",
          .is_host = true,
          .multiprocessors = options.multiprocessors,
          .max_shared_bytes = options.max_shared_bytes,
          .memory_bytes = options.memory_bytes,
          .l2_bytes = 1 << 16};
}

std::shared_ptr<Runtime> open(const Options& options) { return std::make_shared<HostRuntime>(options); }

}  // namespace wavebench::gpu::host
