// What every convolution engine does. For mask h of M taps and signal x, which is zero outside its samples:
//
//     y[n] = sum over k of h[k] * x[n + (M - 1) / 2 - k]
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/mask_bank.h"
#include "core/precision.h"
#include "core/settings.h"

namespace wavebench {

/// Where a GPU engine runs its kernels. Other engines ignore it.
enum class Device { gpu, host };

struct EngineOptions {
  int threads = 0;  ///< 0: all that OpenMP offers.
  Device device = Device::gpu;
  int device_index = 0;   ///< Which GPU, modulo their number.
  std::string variant{};  ///< One of EngineInfo::variants, such as a vector target. Empty: the best.
  Settings settings{};    ///< Some of EngineInfo::settings. The others have their defaults.
};

/// What an engine is planned for.
struct Plan {
  MaskBank bank;
  std::int64_t samples = 0;
  Precision precision = Precision::f64;
  EngineOptions options{};
};

/// Output samples begin..end-1.
struct SampleRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t size() const { return end - begin; }
};

/// Throws InputError unless `range` lies in the signal, and its rows fit `output_size` values at that stride.
void check_output_layout(const MaskBank& bank, std::int64_t samples, SampleRange range,
                         std::int64_t output_size, std::int64_t row_stride);

/// One run, already checked against the plan. The range is not empty. Nothing is aligned beyond T.
template <Real T>
struct Job {
  std::span<const T> signal;  ///< The whole signal.
  SampleRange range;
  T* output;
  std::int64_t row_stride;  ///< In values of T.

  /// Where sample range.begin of a mask's row goes. A complex sample is two values, real then imaginary.
  T* row(std::int64_t mask) const { return output + mask * row_stride; }
};

/// Planned once, by its constructor, and run many times, by one thread at a time. To write one, see EngineOf.
class Engine {
 public:
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  const Plan& plan() const { return plan_; }

  /// Writes `range` of every row, rows `row_stride` values apart, and touches nothing else. The work is done
  /// on return. Samples must be finite. Throws InputError if the precision or a size does not fit the plan.
  void run(std::span<const float> signal, SampleRange range, std::span<float> output,
           std::int64_t row_stride);
  void run(std::span<const double> signal, SampleRange range, std::span<double> output,
           std::int64_t row_stride);

  /// Writes whole rows, one after the other.
  void run(std::span<const float> signal, std::span<float> output);
  void run(std::span<const double> signal, std::span<double> output);

  /// Something that the last run did which may be harmless, but would explain a wrong output. Usually empty.
  virtual std::string suspicion() const { return {}; }
  /// The floating-point operations of a run over the whole signal, for the roofline. 0: not known.
  virtual double flops() const { return 0; }

 private:
  template <Real T>
  friend class EngineOf;
  Engine(Plan plan, Precision implemented);

  Plan plan_;
};

/// The base of an engine's implementation in one precision.
template <Real T>
class EngineOf : public Engine {
 public:
  explicit EngineOf(const Plan& plan) : Engine(plan, precision_of<T>) {}
  virtual void compute(const Job<T>& job) = 0;
};

}  // namespace wavebench
