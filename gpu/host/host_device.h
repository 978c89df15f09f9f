// The host layer's device: its streams and events, and the state that they share.
#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gpu/host/host_memory.h"
#include "gpu/host/host_runtime.h"
#include "gpu/host/module.h"
#include "gpu/host/work_queue.h"

namespace wavebench::gpu::host {

class HostDevice : public std::enable_shared_from_this<HostDevice> {
 public:
  explicit HostDevice(const Options& given);
  HostDevice(const HostDevice&) = delete;
  HostDevice& operator=(const HostDevice&) = delete;
  ~HostDevice();

  /// The device that the calling thread selected last, or a spare one if that is gone.
  static std::shared_ptr<HostDevice> current();
  void select() const;

  void* allocate(Memory kind, std::int64_t bytes);
  /// Waits for all queued work. Returns whether that was an allocation.
  bool release(void* memory) noexcept;
  std::int64_t free_bytes() const;

  std::shared_ptr<WorkQueue> make_queue();
  /// Runs a queue's work up to that position. As on a GPU, a fault stops all later work, and every later wait
  /// throws it.
  void wait_for(WorkQueue& queue, std::int64_t position);
  void wait_for_all();
  void fail(const std::string& message);

  const Options options;
  std::uint64_t launches = 0;
  /// For Runtime::take_suspicion.
  std::string suspicion;

 private:
  void run(WorkQueue& queue, std::int64_t position) noexcept;
  void run_all() noexcept;

  HostMemory::Budget budget_;
  std::vector<std::shared_ptr<WorkQueue>> queues_;
  std::exception_ptr fault_;
};

class HostEvent : public Event {
 public:
  /// One record. A wait keeps to the record that was the last when it was queued.
  struct Record {
    std::weak_ptr<HostDevice> device;
    std::weak_ptr<WorkQueue> queue;
    std::int64_t position = 0;
    std::chrono::steady_clock::time_point time{};

    void wait() const;
  };

  void synchronize() override;
  double seconds_since(Event& start) override;

  std::shared_ptr<Record> record;
};

class HostStream : public Stream {
 public:
  explicit HostStream(std::shared_ptr<HostDevice> device);

  void push(std::function<void()> work) { queue_->push(std::move(work)); }
  void push_launch(const Launch& launch, std::string name, const void* arguments, std::size_t bytes);

  void copy(void* to, const void* from, std::int64_t bytes, Copy direction) override;
  void copy_now(void* to, const void* from, std::int64_t bytes, Copy direction) override;
  void fill(void* device_memory, unsigned char byte, std::int64_t bytes) override;
  void record(Event& event) override;
  void wait(Event& event) override;
  void synchronize() override { device_->wait_for(*queue_, queue_->end()); }
  /// The stream's own address.
  CUstream_st* native() override;

 private:
  void queue_kernel(const KernelCode& kernel, const LaunchShape& shape, const void* arguments,
                    std::size_t bytes) override;

  std::shared_ptr<HostDevice> device_;
  std::shared_ptr<WorkQueue> queue_;
};

}  // namespace wavebench::gpu::host
