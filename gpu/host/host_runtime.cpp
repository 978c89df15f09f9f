#include "gpu/host/host_runtime.h"

#include <chrono>
#include <cstring>
#include <exception>

#include "core/error.h"
#include "core/text.h"
#include "gpu/host/fftw_batch.h"
#include "gpu/host/grid_runner.h"
#include "gpu/host/host_memory.h"
#include "gpu/host/work_queue.h"
#include "gpu/kernels/kernel_list.h"

namespace wavebench::gpu::host {
namespace {

using Clock = std::chrono::steady_clock;

/// What a runtime shares with its streams and events.
struct HostDevice {
  Options options;
  HostMemory memory{options.memory_bytes};
  std::vector<std::shared_ptr<WorkQueue>> queues{};
  std::uint64_t launches = 0;
  /// As on a GPU, a fault stops all later work, and every later wait reports it.
  std::exception_ptr fault{};

  void run(WorkQueue& queue, std::int64_t position) noexcept {
    try {
      if (!fault) queue.run_until(position);
    } catch (...) {
      fault = std::current_exception();
    }
  }

  void wait_for(WorkQueue& queue, std::int64_t position) {
    run(queue, position);
    if (fault) std::rethrow_exception(fault);
  }
};

class HostEvent : public Event {
 public:
  /// One record. A wait keeps to the record that was the last when it was queued.
  struct Record {
    std::weak_ptr<WorkQueue> queue;
    std::int64_t position = 0;
    Clock::time_point time{};

    void wait(HostDevice& device) const {
      if (const auto alive = queue.lock()) device.wait_for(*alive, position);
    }
  };

  explicit HostEvent(HostDevice& device) : device_(device) {}

  void synchronize() override {
    if (record) record->wait(device_);
  }

  double seconds_since(Event& start) override {
    const auto& first = static_cast<HostEvent&>(start).record;
    if (!record || !first) throw Error("an event was timed before it was recorded");
    start.synchronize();
    synchronize();
    return std::chrono::duration<double>(record->time - first->time).count();
  }

  std::shared_ptr<Record> record;

 private:
  HostDevice& device_;
};

class HostStream : public Stream {
 public:
  explicit HostStream(HostDevice& device) : Stream(all_kernels<HostBuild>()), device_(device) {
    // The work of a stream that is gone still has to run.
    std::erase_if(device.queues, [](const auto& queue) { return queue.use_count() == 1 && queue->empty(); });
    device.queues.push_back(queue_);
  }

  void push(std::function<void()> work) { queue_->push(std::move(work)); }

  void copy(void* to, const void* from, std::int64_t bytes, Copy direction) override {
    device_.memory.require(direction == Copy::to_host ? Memory::pinned : Memory::device, to, bytes);
    device_.memory.require(direction == Copy::to_device ? Memory::pinned : Memory::device, from, bytes);
    push([=] { std::memcpy(to, from, static_cast<std::size_t>(bytes)); });
  }

  void copy_now(void* to, const void* from, std::int64_t bytes, Copy direction) override {
    if (direction != Copy::to_host) device_.memory.require(Memory::device, to, bytes);
    if (direction != Copy::to_device) device_.memory.require(Memory::device, from, bytes);
    synchronize();
    std::memcpy(to, from, static_cast<std::size_t>(bytes));
  }

  void fill(void* device_memory, unsigned char byte, std::int64_t bytes) override {
    device_.memory.require(Memory::device, device_memory, bytes);
    push([=] { std::memset(device_memory, byte, static_cast<std::size_t>(bytes)); });
  }

  void record(Event& event) override {
    const auto record = std::make_shared<HostEvent::Record>(HostEvent::Record{queue_, queue_->end() + 1});
    push([record] { record->time = Clock::now(); });
    static_cast<HostEvent&>(event).record = record;
  }

  void wait(Event& event) override {
    const auto& record = static_cast<HostEvent&>(event).record;
    if (record) push([record, &device = device_] { record->wait(device); });
  }

  void synchronize() override { device_.wait_for(*queue_, queue_->end()); }

 private:
  void queue_kernel(const KernelCode& kernel, const LaunchShape& shape, const void* arguments,
                    std::size_t bytes) override {
    if (shape.shared_bytes < 0 || shape.shared_bytes > device_.options.max_shared_bytes) {
      throw Error("cannot launch " + std::string(kernel.name) + " with " +
                  std::to_string(shape.shared_bytes) + " bytes of shared memory: a block has up to " +
                  std::to_string(device_.options.max_shared_bytes));
    }
    const auto* first = static_cast<const std::byte*>(arguments);
    push([kernel, shape, copy = std::vector<std::byte>(first, first + bytes), &device = device_] {
      const Options& options = device.options;
      run_grid(kernel, shape, copy.data(), device.memory, options.order, options.seed + device.launches++);
    });
  }

  HostDevice& device_;
  std::shared_ptr<WorkQueue> queue_ = std::make_shared<WorkQueue>();
};

class HostFft : public BatchedFft {
 public:
  HostFft(HostMemory& memory, Precision precision, std::int64_t size, std::int64_t batch)
      : memory_(memory),
        bytes_(size * batch * (precision == Precision::f32 ? 8 : 16)),
        transform_(plan_fftw_batch(precision, size, batch)) {}

  void enqueue(void* device_memory, Direction direction, Stream& stream) override {
    memory_.require(Memory::device, device_memory, bytes_);
    static_cast<HostStream&>(stream).push(
        [=, transform = transform_] { transform(device_memory, direction); });
  }

 private:
  HostMemory& memory_;
  std::int64_t bytes_;
  BatchTransform transform_;
};

class HostRuntime : public Runtime {
 public:
  explicit HostRuntime(const Options& options)
      : device_{options},
        properties_{.name = "host layer",
                    .is_host = true,
                    .multiprocessors = options.multiprocessors,
                    .max_shared_bytes = options.max_shared_bytes,
                    .memory_bytes = options.memory_bytes,
                    .l2_bytes = 1 << 16} {}

  const DeviceProperties& properties() const override { return properties_; }
  std::int64_t free_bytes() override { return device_.memory.free_bytes(); }
  void* allocate(Memory kind, std::int64_t bytes) override { return device_.memory.allocate(kind, bytes); }

  void release(Memory /*kind*/, void* memory) noexcept override {
    for (const auto& queue : device_.queues) device_.run(*queue, queue->end());
    device_.memory.release(memory);
  }

  bool is_pinned(const void* memory, std::int64_t bytes) override {
    return device_.memory.holds(Memory::pinned, memory, bytes);
  }

  std::unique_ptr<Stream> make_stream() override { return std::make_unique<HostStream>(device_); }

  std::unique_ptr<Stream> borrow_stream(CUstream_st* /*stream*/) override {
    throw InputError("the host layer cannot use a CUDA stream: take one from make_stream");
  }

  std::unique_ptr<Event> make_event() override { return std::make_unique<HostEvent>(device_); }

  std::unique_ptr<BatchedFft> plan_fft(Precision precision, std::int64_t size, std::int64_t batch) override {
    return std::make_unique<HostFft>(device_.memory, precision, size, batch);
  }

 private:
  HostDevice device_;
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

std::shared_ptr<Runtime> open(const Options& options) { return std::make_shared<HostRuntime>(options); }

}  // namespace wavebench::gpu::host
