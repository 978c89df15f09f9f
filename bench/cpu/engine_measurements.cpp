#include "bench/cpu/engine_measurements.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <utility>

#include "bench/convolution/convolution_judge.h"
#include "bench/harness/limit_kernels.h"
#include "bench/harness/memory.h"
#include "core/counter_random.h"
#include "system/threads.h"
#include "validate/output_check.h"
#include "validate/untouched_inputs.h"

namespace wavebench {
namespace {

// An output of this size does not stay in the caches from one call to the next.
constexpr std::size_t least_uncached_bytes = std::size_t{16} << 20;

int threads_of(const EngineInfo& engine, const Plan& plan) {
  return engine.uses_threads ? thread_count(plan.options.threads) : 1;
}

/// The values in that many columns of each row, once it is known that they, the signals and their private
/// copy fit.
template <Real T>
std::int64_t output_values(const BatchPlan& batch, std::int64_t columns) {
  const std::int64_t rows = batch.signals * batch.plan.bank.size() * batch.components();
  const auto samples = static_cast<double>(batch.signals * batch.plan.samples);
  require_memory((static_cast<double>(rows) * static_cast<double>(columns) + 2 * samples) * sizeof(T));
  return rows * columns;
}

/// For the roofline of the CPU.
double flops_of(const EngineInfo& info, const BatchEngine& engine) {
  const BatchPlan& batch = engine.batch();
  const double direct =
      2 * static_cast<double>(batch.plan.bank.values().size()) * static_cast<double>(batch.plan.samples);
  const double each = engine.flops() == 0 && info.cost_per_tap ? direct : engine.flops();
  return info.uses_gpu ? 0 : each * static_cast<double>(batch.signals);
}

template <Real T>
class RunMeasurement : public CheckedCalls {
 public:
  RunMeasurement(const EngineInfo& engine, const BatchPlan& batch, const OwnSignal& signal,
                 const OutputAllocator& allocate)
      : CheckedCalls(full_check_seconds(batch.plan.bank, batch.signals * batch.plan.samples)),
        threads_(threads_of(engine, batch.plan)),
        stripes_(batch.signals > 1 ? 1 : batch.plan.bank.size()),
        components_(batch.components()),
        values_(output_values<T>(batch, batch.columns())),
        memory_(allocate ? allocate(values_ * std::int64_t{sizeof(T)})
                         : std::shared_ptr<void>(allocate_aligned(values_, sizeof(T)), std::free)),
        output_(static_cast<T*>(memory_.get()), static_cast<std::size_t>(values_)),
        signal_(batch.signals * batch.plan.samples),
        judge_(batch, signal, threads_),
        spots_(judge_.spot_offsets().size() * components_) {
    plan_seconds_ = time_calls(1, [&] { engine_ = plan_batch(engine, batch); });
    flops_ = flops_of(engine, *engine_);
  }

 private:
  // The signal comes last, so that a thread which watches for it gains next to nothing.
  void renew(const Call& call) override {
    judge_.renew(call);
    if (call.fill) fill_output(*call.fill, call.index == 0);
    judge_.signal().copy_to(signal_.span());
  }

  double call() override {
    const double seconds = time_calls(1, [&] { engine_->run(signal_.span(), output_); });
    T* value = spots_.data();
    for (const std::int64_t offset : judge_.spot_offsets()) {
      value = std::copy_n(&output_[offset], components_, value);
    }
    return seconds;
  }

  bool passes_spot_check() override { return judge_.passes_spot_check({signal_.span(), spots_}); }

  Findings check_all() override {
    Findings findings = judge_.check_all({signal_.span(), spots_}, output_);
    findings.items = static_cast<double>(values_) / components_;
    findings.flops = flops_;
    findings.labels["item"] = "coef";
    findings.counters["threads"] = threads_;
    findings.counters["plan_seconds"] = plan_seconds_;
    return findings;
  }

  /// Leaves the output where an engine's last call would have: in memory, or else with each thread holding a
  /// time slice of every row. The first touch places the pages in that way too.
  void fill_output(std::uint8_t byte, bool is_first_touch) {
    const std::size_t bytes = output_.size_bytes();
    if (bytes >= least_uncached_bytes && !is_first_touch) {
      constexpr std::int64_t page_words = 1024;
      auto* words = reinterpret_cast<std::uint32_t*>(output_.data());
      return for_each_slice(
          static_cast<std::int64_t>(bytes / sizeof *words), page_words, threads_, [&](SampleRange slice) {
            store_bytes({words + slice.begin, words + slice.end}, byte, StoreMethod::streaming);
          });
    }
    constexpr std::int64_t cache_line = 64 / sizeof(T);
    const std::int64_t stride = values_ / stripes_;
    for_each_slice(stride, cache_line, bytes < least_shared_output_bytes ? 1 : threads_,
                   [&](SampleRange slice) {
                     for (std::int64_t row = 0; row < values_; row += stride) {
                       std::memset(output_.data() + row + slice.begin, byte, slice.size() * sizeof(T));
                     }
                   });
  }

  int threads_;
  std::int64_t stripes_;  ///< Threads share out each row, or else whole signals.
  int components_;
  std::int64_t values_;
  std::shared_ptr<void> memory_;
  std::span<T> output_;
  Buffer<T> signal_;
  ConvolutionJudge<T> judge_;
  std::vector<T> spots_;
  std::unique_ptr<BatchEngine> engine_;  // Last, so that a thread of its own ends before the buffers go.
  double plan_seconds_ = 0;
  double flops_ = 0;
};

/// `bank` with each mask under a seeded gain and a slow, even ripple. No mask is then a multiple of an
/// earlier one, yet it keeps what a planner looks at: its length, symmetry and tails, and nearly its band.
MaskBank reshaped(const MaskBank& bank, std::uint64_t seed) {
  std::vector<double> values(bank.values().begin(), bank.values().end());
  const int components = bank.components();
  for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
    const CounterRandom random(seed, RandomStream::taps, mask);
    const double gain = std::copysign(0.5 + random.uniform(0) / 2, random.symmetric(1));
    const double depth = 0.1 + random.uniform(2) / 4;
    const std::int64_t length = bank.length(mask);
    // From a quarter of a period to a whole one over the mask.
    const double step = std::numbers::pi * (0.5 + 1.5 * random.uniform(3)) / static_cast<double>(length);
    double* taps = &values[bank.offsets()[mask] * components];
    for (std::int64_t k = 0; k < length; ++k) {
      const double factor = gain * (1 + depth * std::cos(step * static_cast<double>(2 * k + 1 - length) / 2));
      for (int part = 0; part < components; ++part) *taps++ *= factor;
    }
  }
  return {std::move(values), bank.lengths(), bank.is_complex()};
}

/// A plan's input is its masks, and it is checked by running it.
template <Real T>
class PlanMeasurement : public CheckedCalls {
 public:
  PlanMeasurement(const EngineInfo& engine, const Plan& plan, const OwnSignal& signal)
      : CheckedCalls(full_check_seconds(plan.bank, std::min(full_samples, plan.samples))),
        info_(engine),
        threads_(threads_of(engine, plan)),
        plan_(plan),
        workload_bank_(plan.bank),
        bank_(plan.bank),
        retired_bank_(plan.bank),
        output_(output_values<T>({plan}, std::min(full_samples, plan.samples))),
        given_signal_(plan.samples),
        signal_(plan.samples, signal, threads_) {}

 private:
  // Samples from the middle use every tap of every mask, and few enough keep even `direct` to a second or so.
  static constexpr std::int64_t full_samples = 2048;

  void renew(const Call& call) override {
    if (call.index <= 1) {
      signal_.renew(call);
      signal_.copy_to(given_signal_.span());
    }
    bank_ = reshaped(workload_bank_, call.seed);
    retired_bank_ = std::exchange(plan_.bank, private_copy(bank_));
  }

  // Destruction is timed too.
  double call() override {
    return time_calls(1, [&] {
      engine_.reset();
      engine_ = info_.plan(plan_);
    });
  }

  bool passes_spot_check() override {
    const auto sample = static_cast<std::int64_t>(current().seed % static_cast<std::uint64_t>(plan_.samples));
    check_range({sample, sample + 1}, false);  // One sample has no rms.
    return true;
  }

  Findings check_all() override {
    const std::int64_t size = std::min(full_samples, plan_.samples);
    const std::int64_t begin = (plan_.samples - size) / 2;
    Findings findings = check_range({begin, begin + size}, signal_.is_noise());
    findings.items = static_cast<double>(bank_.size());
    findings.labels["item"] = "mask";
    findings.counters["threads"] = threads_;
    return findings;
  }

  Findings check_range(SampleRange range, bool limits_rms) {
    const std::int64_t stride = range.size() * bank_.components();
    const std::span<T> output = output_.span().first(stride * bank_.size());
    std::memset(output.data(), current().fill.value_or(nan_byte), output.size_bytes());
    engine_->run(given_signal_.span(), range, output, stride);
    signal_.require_unchanged(given_signal_.span());
    if (const auto change = modified_masks(bank_, plan_.bank)) throw WrongResult(*change);
    return findings_of(
        check_output(bank_, signal_.samples(), output, {.range = range, .zero_mean_noise = limits_rms}),
        bank_, plan_.samples);
  }

  const EngineInfo& info_;
  int threads_;
  Plan plan_;
  MaskBank workload_bank_;
  MaskBank bank_;          ///< The private copy of plan_.bank.
  MaskBank retired_bank_;  ///< That of the plan before, kept so that freeing it is not timed.
  Buffer<T> output_;
  Buffer<T> given_signal_;
  FreshSignal<T> signal_;
  std::unique_ptr<Engine> engine_;
};

template <template <class> class Kind>
std::unique_ptr<Measurement> in_precision(Precision precision, const auto&... arguments) {
  if (precision == Precision::f32) return std::make_unique<Kind<float>>(arguments...);
  return std::make_unique<Kind<double>>(arguments...);
}

}  // namespace

std::unique_ptr<Measurement> measure_run(const EngineInfo& engine, const BatchPlan& batch,
                                         const OwnSignal& signal, const OutputAllocator& allocate) {
  return in_precision<RunMeasurement>(batch.plan.precision, engine, batch, signal, allocate);
}

std::unique_ptr<Measurement> measure_plan(const EngineInfo& engine, const Plan& plan,
                                          const OwnSignal& signal) {
  return in_precision<PlanMeasurement>(plan.precision, engine, plan, signal);
}

}  // namespace wavebench
