// The engine mkl-conv, on oneMKL's convolution tasks. It links the sequential oneMKL, and threads by itself.
#include <mkl_vsl.h>

#include <string>

#include "peers/intel/row_filters.h"

namespace wavebench::intel {
namespace {

/// A Filter of row_filters.h. A task holds the lengths, and cannot be shared, so each call makes its own.
template <class T>
class MklConvolution {
 public:
  explicit MklConvolution(std::vector<T> taps) : taps_(std::move(taps)) {}

  static std::int64_t scratch_bytes() { return 0; }

  void apply(const T* input, int count, T* output, std::uint8_t* /*scratch*/) const {
    const auto taps = static_cast<int>(taps_.size());
    // Its direct sums are slower at any length.
    const int mode = taps < fewest_transformed_taps ? VSL_CONV_MODE_DIRECT : VSL_CONV_MODE_FFT;
    const int first_output = taps - 1;
    constexpr bool is_f32 = precision_of<T> == Precision::f32;
    VSLConvTaskPtr task = nullptr;
    int status =
        (is_f32 ? vslsConvNewTask1D : vsldConvNewTask1D)(&task, mode, taps, count + first_output, count);
    if (status == VSL_STATUS_OK) status = vslConvSetStart(task, &first_output);
    if (status == VSL_STATUS_OK) {
      if constexpr (is_f32) {
        status = vslsConvExec1D(task, taps_.data(), 1, input, 1, output, 1);
      } else {
        status = vsldConvExec1D(task, taps_.data(), 1, input, 1, output, 1);
      }
    }
    vslConvDeleteTask(&task);
    if (status != VSL_STATUS_OK)
      throw Error("oneMKL's convolution failed with status " + std::to_string(status));
  }

 private:
  std::vector<T> taps_;
};

const bool has_mkl_conv = register_peer("mkl-conv", "peer: Intel oneMKL's vslConvExec1D, a mask at a time",
                                        plan_with<ByRows<MklConvolution>::Engine>);

}  // namespace
}  // namespace wavebench::intel
