#include "gpu/host/host_device.h"

#include <cstring>
#include <set>

#include "core/error.h"
#include "gpu/host/grid_runner.h"
#include "gpu/kernels/kernel_list.h"

namespace wavebench::gpu::host {
namespace {

constinit thread_local const HostDevice* selected_device = nullptr;

/// Under a HostMemory::Lock. It outlives a user's static objects, which may free memory as the program ends.
std::set<HostDevice*, std::less<>>& living_devices() {
  static auto* const devices = new std::set<HostDevice*, std::less<>>;
  return *devices;
}

}  // namespace

HostDevice::HostDevice(const Options& given)
    : options(given), budget_(std::make_shared<std::int64_t>(given.memory_bytes)) {
  const HostMemory::Lock lock;
  living_devices().insert(this);
}

HostDevice::~HostDevice() {
  const HostMemory::Lock lock;
  living_devices().erase(this);
}

std::shared_ptr<HostDevice> HostDevice::current() {
  const HostMemory::Lock lock;
  if (const auto found = living_devices().find(selected_device); found != living_devices().end()) {
    if (auto device = (*found)->weak_from_this().lock()) return device;
  }
  static const auto* const spare = new std::shared_ptr(std::make_shared<HostDevice>(Options{}));
  return *spare;
}

void HostDevice::select() const { selected_device = this; }

void* HostDevice::allocate(Memory kind, std::int64_t bytes) {
  select();
  return HostMemory::Lock()->allocate(kind, bytes, budget_);
}

bool HostDevice::release(void* memory) noexcept {
  run_all();
  return HostMemory::Lock()->release(memory);
}

std::int64_t HostDevice::free_bytes() const {
  const HostMemory::Lock lock;
  return *budget_;
}

std::shared_ptr<WorkQueue> HostDevice::make_queue() {
  // The work of a stream that is gone still has to run.
  std::erase_if(queues_, [](const auto& queue) { return queue.use_count() == 1 && queue->empty(); });
  return queues_.emplace_back(std::make_shared<WorkQueue>());
}

void HostDevice::run(WorkQueue& queue, std::int64_t position) noexcept {
  try {
    if (!fault_) queue.run_until(position);
  } catch (...) {
    fault_ = std::current_exception();
  }
}

void HostDevice::run_all() noexcept {
  for (const auto& queue : queues_) run(*queue, queue->end());
}

void HostDevice::wait_for(WorkQueue& queue, std::int64_t position) {
  run(queue, position);
  if (fault_) std::rethrow_exception(fault_);
}

void HostDevice::wait_for_all() {
  run_all();
  if (fault_) std::rethrow_exception(fault_);
}

void HostDevice::fail(const std::string& message) {
  if (!fault_) fault_ = std::make_exception_ptr(Error(message));
}

void HostEvent::Record::wait() const {
  const auto owner = device.lock();
  if (const auto work = queue.lock(); owner && work) owner->wait_for(*work, position);
}

void HostEvent::synchronize() {
  if (record) record->wait();
}

double HostEvent::seconds_since(Event& start) {
  const auto& first = static_cast<HostEvent&>(start).record;
  if (!record || !first) throw Error("an event was timed before it was recorded");
  start.synchronize();
  synchronize();
  return std::chrono::duration<double>(record->time - first->time).count();
}

HostStream::HostStream(std::shared_ptr<HostDevice> device)
    : Stream(all_kernels<HostBuild>()), device_(std::move(device)), queue_(device_->make_queue()) {}

CUstream_st* HostStream::native() {
  device_->select();
  return reinterpret_cast<CUstream_st*>(this);
}

void HostStream::copy(void* to, const void* from, std::int64_t bytes, Copy direction) {
  const HostMemory::Lock memory;
  memory->require(direction == Copy::to_host ? Memory::pinned : Memory::device, to, bytes);
  memory->require(direction == Copy::to_device ? Memory::pinned : Memory::device, from, bytes);
  push([=] { std::memcpy(to, from, static_cast<std::size_t>(bytes)); });
}

void HostStream::copy_now(void* to, const void* from, std::int64_t bytes, Copy direction) {
  if (direction != Copy::to_host) HostMemory::Lock()->require(Memory::device, to, bytes);
  if (direction != Copy::to_device) HostMemory::Lock()->require(Memory::device, from, bytes);
  synchronize();
  std::memcpy(to, from, static_cast<std::size_t>(bytes));
}

void HostStream::fill(void* device_memory, unsigned char byte, std::int64_t bytes) {
  HostMemory::Lock()->require(Memory::device, device_memory, bytes);
  push([=] { std::memset(device_memory, byte, static_cast<std::size_t>(bytes)); });
}

void HostStream::record(Event& event) {
  const auto record =
      std::make_shared<HostEvent::Record>(HostEvent::Record{device_, queue_, queue_->end() + 1});
  push([record] { record->time = std::chrono::steady_clock::now(); });
  static_cast<HostEvent&>(event).record = record;
}

void HostStream::wait(Event& event) {
  const auto& record = static_cast<HostEvent&>(event).record;
  if (record) push([record] { record->wait(); });
}

void HostStream::queue_kernel(const KernelCode& kernel, const LaunchShape& shape, const void* arguments,
                              std::size_t bytes) {
  if (shape.shared_bytes < 0 || shape.shared_bytes > device_->options.max_shared_bytes) {
    throw Error("cannot launch " + std::string(kernel.name) + " with " + std::to_string(shape.shared_bytes) +
                " bytes of shared memory: a block has up to " +
                std::to_string(device_->options.max_shared_bytes));
  }
  push_launch({.kernel = nullptr,
               .run = reinterpret_cast<void (*)(const void*)>(kernel.entry),
               .grid = {static_cast<unsigned>(shape.blocks), 1, 1},
               .block = {static_cast<unsigned>(shape.threads), 1, 1},
               .shared_bytes = static_cast<std::size_t>(shape.shared_bytes)},
              kernel.name, arguments, bytes);
}

void HostStream::push_launch(const Launch& launch, std::string name, const void* arguments,
                             std::size_t bytes) {
  const auto* first = static_cast<const std::byte*>(arguments);
  push([launch, name = std::move(name), copy = std::vector(first, first + bytes), &device = *device_] {
    std::string suspicion =
        run_grid(launch, name, copy, device.options.order, device.options.seed + device.launches++);
    if (device.suspicion.empty()) device.suspicion = std::move(suspicion);
  });
}

}  // namespace wavebench::gpu::host
