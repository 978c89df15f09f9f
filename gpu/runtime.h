// What the engines need of a device. CUDA and the host layer both provide it, so one body of launch code
// serves both. A failed call throws Error; a lack of memory throws Unavailable.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "core/engine.h"
#include "gpu/kernel_code.h"

struct CUstream_st;  // What a cudaStream_t points to.

namespace wavebench::gpu {

struct DeviceProperties {
  std::string name;
  bool is_host = false;
  int architecture = 0;  ///< 90 for sm_90.
  int multiprocessors = 0;
  int max_shared_bytes = 0;  ///< Of one block.
  std::int64_t memory_bytes = 0;
  std::int64_t l2_bytes = 0;
  std::string driver_version{};
  /// What the built-in kernels' machine code is for, as the driver loaded it. It can be older than the
  /// device.
  int code_architecture = 0;
  std::string pci_bus_id{};  ///< Such as "0000:3B:00.0".
};

/// A kernel that was launched, as the driver loaded it: the figures of cudaFuncGetAttributes. They hold even
/// if the driver compiled it from PTX. The host layer knows only the name and the dynamic shared memory.
struct KernelUse {
  std::string name;
  int registers = 0;             ///< Of one thread.
  int static_shared_bytes = 0;   ///< Of one block.
  int dynamic_shared_bytes = 0;  ///< The most that a launch asked for.
  int local_bytes = 0;           ///< Of one thread: its stack and its spills.
  int architecture = 0;          ///< Of the machine code: 90 for sm_90.
  int ptx_architecture = 0;      ///< Of the PTX from which that was compiled: 80 for compute_80.
};

enum class Memory { device, pinned };
enum class Copy { to_device, to_host, within_device };

/// Rows of equal length. A pitch is the bytes from one row's start to the next, and at least a row's.
struct RowShape {
  std::int64_t rows = 0;
  std::int64_t row_bytes = 0;
  std::int64_t to_pitch = 0;
  std::int64_t from_pitch = 0;
};

/// A point in a stream's work.
class Event {
 public:
  Event() = default;
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  virtual ~Event() = default;

  /// Waits for the work before its last record.
  virtual void synchronize() = 0;
  /// Waits likewise, and gives the time from `start`'s last record to its own.
  virtual double seconds_since(Event& start) = 0;
};

/// A queue of work. Nothing in it is known to have run until it, or an event after it, is synchronized.
class Stream {
 public:
  explicit Stream(const std::vector<KernelCode>& kernels) : kernels_(kernels) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  /// Queues the built-in kernel that takes these arguments.
  template <class Arguments>
  void launch(const LaunchShape& shape, const Arguments& arguments) {
    launch(find_kernel(typeid(Arguments)), shape, arguments);
  }

  template <class Arguments>
  void launch(const KernelCode& kernel, const LaunchShape& shape, const Arguments& arguments) {
    static_assert(std::is_trivially_copyable_v<Arguments> && sizeof(Arguments) <= 4096, "CUDA's limits");
    check_launch(kernel, shape, typeid(Arguments));
    note_launch(kernel, shape);
    queue_kernel(kernel, shape, &arguments, sizeof arguments);
  }

  /// The host's side must be pinned, and stay as it is until the copy has run.
  virtual void copy(void* to, const void* from, std::int64_t bytes, Copy direction) = 0;
  /// As `copy`, for each row. Nothing between the rows is touched.
  virtual void copy_rows(void* to, const void* from, const RowShape& shape, Copy direction);
  /// Copies from or to any host memory, after the work queued so far, and waits for that.
  virtual void copy_now(void* to, const void* from, std::int64_t bytes, Copy direction) = 0;
  virtual void fill(void* device_memory, unsigned char byte, std::int64_t bytes) = 0;
  virtual void record(Event& event) = 0;
  /// Holds later work back until the work before the event's last record is done.
  virtual void wait(Event& event) = 0;
  virtual void synchronize() = 0;

  /// The cudaStream_t, with its device made current.
  virtual CUstream_st* native() { return nullptr; }

  /// Whether the kernel at that address has been noted, with at least that much dynamic shared memory. It is
  /// cheap enough to ask at every launch.
  bool has_noted(const void* entry, int dynamic_shared_bytes = 0) const;
  /// Records that the kernel at that address was launched here. launch() does so for built-in kernels.
  void note_kernel(const void* entry, KernelUse use);
  /// Each kernel that was noted, once, in the order of their first launches.
  const std::vector<KernelUse>& noted_kernels() const { return noted_; }
  /// The most dynamic shared memory that a launch has asked for.
  int most_shared_bytes() const;

 private:
  const KernelCode& find_kernel(const std::type_info& arguments) const;
  static void check_launch(const KernelCode& kernel, const LaunchShape& shape, const std::type_info& given);
  virtual void queue_kernel(const KernelCode& kernel, const LaunchShape& shape, const void* arguments,
                            std::size_t bytes) = 0;
  void note_launch(const KernelCode& kernel, const LaunchShape& shape);
  /// What the device says of a built-in kernel.
  virtual KernelUse loaded_code(const KernelCode& kernel) { return {.name = kernel.name}; }

  const std::vector<KernelCode>& kernels_;
  std::vector<KernelUse> noted_;
  std::map<const void*, std::size_t> noted_places_;  ///< In noted_, by the kernel's address.
};

/// Unscaled complex transforms of consecutive arrays, in place: cuFFT, or FFTW on the host layer.
class BatchedFft {
 public:
  enum class Direction { forward, inverse };

  BatchedFft() = default;
  BatchedFft(const BatchedFft&) = delete;
  BatchedFft& operator=(const BatchedFft&) = delete;
  virtual ~BatchedFft() = default;

  virtual void enqueue(void* device_memory, Direction direction, Stream& stream) = 0;
};

/// One device, for one thread at a time. It must outlive its streams, events and transforms. Its calls make
/// the device the calling thread's current one.
class Runtime {
 public:
  Runtime() = default;
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  virtual ~Runtime() = default;

  virtual const DeviceProperties& properties() const = 0;
  virtual std::int64_t free_bytes() = 0;

  /// For DeviceBuffer and PinnedBuffer. Releasing waits for all queued work.
  virtual void* allocate(Memory kind, std::int64_t bytes) = 0;
  virtual void release(Memory kind, void* memory) noexcept = 0;
  /// Whether these bytes of host memory, at least one, all lie in one pinned allocation. On a GPU that may
  /// come from cudaHostAlloc or cudaHostRegister.
  virtual bool is_pinned(const void* /*memory*/, std::int64_t /*bytes*/) { return false; }

  /// Like any stream from cudaStreamCreate, it keeps in order with CUDA's legacy default stream.
  virtual std::unique_ptr<Stream> make_stream() = 0;
  /// Queues on the caller's own cudaStream_t, which stays the caller's. Null is CUDA's default stream.
  virtual std::unique_ptr<Stream> borrow_stream(CUstream_st* stream) = 0;
  virtual std::unique_ptr<Event> make_event() = 0;
  /// Throws Unavailable if cuFFT cannot be loaded.
  virtual std::unique_ptr<BatchedFft> plan_fft(Precision precision, std::int64_t size,
                                               std::int64_t batch) = 0;

  /// Where a kernel first met a value that nobody had set, since the last call. Only the host layer can tell.
  virtual std::string take_suspicion() { return {}; }
};

/// The GPU or the host layer, as the options say. Throws Unavailable, with the reason, if there is no GPU.
std::shared_ptr<Runtime> open_runtime(const EngineOptions& options = {});

/// Why no GPU can be used, or nothing if one can.
std::string why_no_gpu(int device_index = 0);

}  // namespace wavebench::gpu
