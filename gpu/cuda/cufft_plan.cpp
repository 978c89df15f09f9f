#include "gpu/cuda/cufft_plan.h"

#include <cufft.h>
#include <dlfcn.h>

#include <limits>
#include <string>

#include "core/error.h"
#include "gpu/cuda/cuda_stream.h"

namespace wavebench::gpu::cuda {
namespace {

/// The loader's own search comes first, then the toolkit of the build, then the cuFFT of CUDA 12, whose five
/// functions used here are the same. The library is never unloaded.
void* load_library() {
  const std::string name = "libcufft.so." + std::to_string(CUFFT_VER_MAJOR);
  for (const std::string& path :
       {name, WAVEBENCH_CUDA_LIBRARY_DIR "/" + name, std::string("libcufft.so.11")}) {
    if (void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  }
  throw Unavailable("cannot load " + name + ": install cuFFT, or add its folder to LD_LIBRARY_PATH");
}

struct Cufft {
  template <class Function>
  Function* find(const char* name) const {
    void* symbol = dlsym(library, name);
    if (symbol == nullptr) throw Unavailable(std::string("the cuFFT that was found has no ") + name);
    return reinterpret_cast<Function*>(symbol);
  }

  void* library = load_library();
  decltype(cufftPlanMany)* plan_many = find<decltype(cufftPlanMany)>("cufftPlanMany");
  decltype(cufftSetStream)* set_stream = find<decltype(cufftSetStream)>("cufftSetStream");
  decltype(cufftExecC2C)* execute_f32 = find<decltype(cufftExecC2C)>("cufftExecC2C");
  decltype(cufftExecZ2Z)* execute_f64 = find<decltype(cufftExecZ2Z)>("cufftExecZ2Z");
  decltype(cufftDestroy)* destroy = find<decltype(cufftDestroy)>("cufftDestroy");
};

const Cufft& cufft() {
  static const Cufft functions;
  return functions;
}

// CUFFT_MISSING_DEPENDENCY. The library that is loaded may be newer than a header that lacks the name.
constexpr int missing_dependency = 0x11;

void check_cufft(int status, const char* call) {
  if (status == CUFFT_SUCCESS) return;
  if (status == CUFFT_ALLOC_FAILED) throw Unavailable(std::string(call) + " failed: out of GPU memory");
  if (status == missing_dependency) {
    throw Unavailable(
        std::string(call) +
        " failed: cuFFT cannot load libnvJitLink or libnvrtc, with which it builds some kernels. "
        "Put those of its own CUDA version beside libcufft, or add their folder to LD_LIBRARY_PATH");
  }
  throw Error(std::string(call) + " failed with cufftResult " + std::to_string(status));
}

class CufftPlan : public BatchedFft {
 public:
  CufftPlan(Precision precision, int size, int batch) : is_f32_(precision == Precision::f32) {
    check_cufft(cufft().plan_many(&plan_, 1, &size, nullptr, 1, size, nullptr, 1, size,
                                  is_f32_ ? CUFFT_C2C : CUFFT_Z2Z, batch),
                "cufftPlanMany");
  }
  ~CufftPlan() override { cufft().destroy(plan_); }

  void enqueue(void* device_memory, Direction direction, Stream& stream) override {
    check_cufft(cufft().set_stream(plan_, static_cast<CudaStream&>(stream).selected()), "cufftSetStream");
    const int sign = direction == Direction::forward ? CUFFT_FORWARD : CUFFT_INVERSE;
    if (is_f32_) {
      auto* points = static_cast<cufftComplex*>(device_memory);
      check_cufft(cufft().execute_f32(plan_, points, points, sign), "cufftExecC2C");
    } else {
      auto* points = static_cast<cufftDoubleComplex*>(device_memory);
      check_cufft(cufft().execute_f64(plan_, points, points, sign), "cufftExecZ2Z");
    }
  }

 private:
  bool is_f32_;
  cufftHandle plan_ = 0;
};

}  // namespace

std::unique_ptr<BatchedFft> plan_cufft(Precision precision, std::int64_t size, std::int64_t batch) {
  if (size * batch > std::numeric_limits<int>::max()) {
    throw Unavailable("cuFFT cannot plan " + std::to_string(batch) + " transforms of " +
                      std::to_string(size) + " points");
  }
  return std::make_unique<CufftPlan>(precision, static_cast<int>(size), static_cast<int>(batch));
}

}  // namespace wavebench::gpu::cuda
