#include "fft/real_fft.h"

#include <fftw3.h>
#include <pthread.h>

#include <mutex>
#include <type_traits>

#include "core/error.h"

namespace wavebench {
namespace {

// Of FFTW's calls, only those that execute a plan are thread-safe.
std::mutex planner_mutex;

// A child that was forked while another thread planned would wait for that thread for ever.
[[maybe_unused]] const int locks_for_fork = pthread_atfork(
    [] { planner_mutex.lock(); }, [] { planner_mutex.unlock(); }, [] { planner_mutex.unlock(); });

template <Real T>
struct Fftw;

template <>
struct Fftw<float> {
  using Plan = fftwf_plan;
  using Complex = fftwf_complex;
  static constexpr auto plan_forward = fftwf_plan_guru64_dft_r2c;
  static constexpr auto plan_inverse = fftwf_plan_guru64_dft_c2r;
  static constexpr auto execute = fftwf_execute;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Plan = fftw_plan;
  using Complex = fftw_complex;
  static constexpr auto plan_forward = fftw_plan_guru64_dft_r2c;
  static constexpr auto plan_inverse = fftw_plan_guru64_dft_c2r;
  static constexpr auto execute = fftw_execute;
  static constexpr auto destroy = fftw_destroy_plan;
};

template <Real T>
struct DestroyPlan {
  void operator()(typename Fftw<T>::Plan plan) const noexcept {
    const std::lock_guard lock(planner_mutex);
    Fftw<T>::destroy(plan);
  }
};

template <Real T>
using OwnedPlan = std::unique_ptr<std::remove_pointer_t<typename Fftw<T>::Plan>, DestroyPlan<T>>;

template <Real T, class Planner, class In, class Out>
OwnedPlan<T> make_plan(Planner planner, std::int64_t size, In* in, Out* out) {
  const fftw_iodim64 dimension{size, 1, 1};
  const std::lock_guard lock(planner_mutex);
  const auto plan = planner(1, &dimension, 0, nullptr, in, out, FFTW_ESTIMATE);
  if (plan == nullptr) throw Error("FFTW cannot plan a transform of " + std::to_string(size) + " samples");
  return OwnedPlan<T>(plan);
}

std::int64_t checked_size(std::int64_t size) {
  if (size < 1) throw InputError("a transform needs at least one sample, not " + std::to_string(size));
  return size;
}

}  // namespace

std::string fft_library_version() { return fftw_version; }

template <Real T>
struct RealFft<T>::Plans {
  OwnedPlan<T> forward;
  OwnedPlan<T> inverse;
};

template <Real T>
RealFft<T>::RealFft(std::int64_t size)
    : samples_(checked_size(size)), spectrum_(size / 2 + 1), plans_(std::make_unique<Plans>()) {
  // FFTW's manual guarantees that its complex type has the layout of std::complex.
  auto* bins = reinterpret_cast<typename Fftw<T>::Complex*>(spectrum_.data());
  plans_->forward = make_plan<T>(Fftw<T>::plan_forward, size, samples_.data(), bins);
  plans_->inverse = make_plan<T>(Fftw<T>::plan_inverse, size, bins, samples_.data());
}

template <Real T>
RealFft<T>::~RealFft() = default;

template <Real T>
void RealFft<T>::forward() {
  Fftw<T>::execute(plans_->forward.get());
}

template <Real T>
void RealFft<T>::inverse() {
  Fftw<T>::execute(plans_->inverse.get());
}

template class RealFft<float>;
template class RealFft<double>;

}  // namespace wavebench
