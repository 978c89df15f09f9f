#include <algorithm>
#include <array>
#include <string>

#include "core/error.h"
#include "gpu/cuda/cuda_build.h"
#include "gpu/cuda/cuda_stream.h"
#include "gpu/cuda/cufft_plan.h"
#include "gpu/cuda/pinned_memory.h"
#include "gpu/kernels/kernel_list.h"

namespace wavebench::gpu::cuda {
namespace {

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int driver_version() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "cudaDriverGetVersion");
  return version;
}

int count_devices() {
  int count = 0;  // Without a driver it is left unwritten.
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  cudaGetLastError();
  if (status != cudaErrorInsufficientDriver) {
    throw Unavailable(std::string("no GPU: ") +
                      cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status));
  }
  if (driver_version() == 0) throw Unavailable("no GPU: no NVIDIA driver is installed");
  throw Unavailable("no GPU: the driver supports CUDA " + version_text(driver_version()) +
                    ", and this build needs " + toolkit_version());
}

std::string pci_bus_id(int device) {
  std::array<char, 32> text{};
  if (cudaDeviceGetPCIBusId(text.data(), text.size(), device) == cudaSuccess) return text.data();
  cudaGetLastError();  // A GPU without one can still run everything.
  return {};
}

DeviceProperties properties_of(int device) {
  cudaDeviceProp found{};
  check(cudaGetDeviceProperties(&found, device), "cudaGetDeviceProperties");
  return {.name = found.name,
          .architecture = found.major * 10 + found.minor,
          .multiprocessors = found.multiProcessorCount,
          .max_shared_bytes = static_cast<int>(found.sharedMemPerBlockOptin),
          .memory_bytes = static_cast<std::int64_t>(found.totalGlobalMem),
          .l2_bytes = found.l2CacheSize,
          .driver_version = version_text(driver_version()),
          .pci_bus_id = pci_bus_id(device)};
}

class CudaRuntime : public Runtime {
 public:
  explicit CudaRuntime(int device) : device_(device), properties_(properties_of(device)) {
    // A GPU that this build has no code for should be refused now, and not at its first launch.
    select_device(device);
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes,
                                reinterpret_cast<const void*>(all_kernels<CudaBuild>().front().entry)),
          "loading the kernels for sm_" + std::to_string(properties_.architecture));
    properties_.code_architecture = attributes.binaryVersion;
  }

  const DeviceProperties& properties() const override { return properties_; }

  std::int64_t free_bytes() override {
    select_device(device_);
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return static_cast<std::int64_t>(free);
  }

  void* allocate(Memory kind, std::int64_t bytes) override {
    select_device(device_);
    void* memory = nullptr;
    const auto size = static_cast<std::size_t>(std::max<std::int64_t>(bytes, 1));
    const bool pinned = kind == Memory::pinned;
    check(pinned ? cudaMallocHost(&memory, size) : cudaMalloc(&memory, size),
          "allocating " + std::to_string(bytes) + " bytes of " + (pinned ? "pinned" : "GPU") + " memory");
    return memory;
  }

  void release(Memory kind, void* memory) noexcept override {
    // cudaFree may wait, but does not promise to. A failure here also fails the next call that is checked.
    cudaSetDevice(device_);
    cudaDeviceSynchronize();
    (kind == Memory::pinned ? cudaFreeHost : cudaFree)(memory);
  }

  bool is_pinned(const void* memory, std::int64_t bytes) override {
    select_device(device_);
    return in_one_pinned_allocation(memory, bytes);
  }

  std::unique_ptr<Stream> make_stream() override {
    return std::make_unique<CudaStream>(device_, properties_.max_shared_bytes);
  }

  std::unique_ptr<Stream> borrow_stream(CUstream_st* stream) override {
    return std::make_unique<CudaStream>(device_, properties_.max_shared_bytes, stream);
  }

  std::unique_ptr<Event> make_event() override { return std::make_unique<CudaEvent>(device_); }

  std::unique_ptr<BatchedFft> plan_fft(Precision precision, std::int64_t size, std::int64_t batch) override {
    select_device(device_);
    return plan_cufft(precision, size, batch);
  }

 private:
  int device_;
  DeviceProperties properties_;
};

}  // namespace

std::shared_ptr<Runtime> open(int device_index) {
  const int count = count_devices();
  return std::make_shared<CudaRuntime>((device_index % count + count) % count);
}

std::string toolkit_version() { return version_text(CUDART_VERSION); }

std::vector<KernelResources> kernel_resources() {
  return {
#include "ptxas_records.inc"
  };
}

}  // namespace wavebench::gpu::cuda
