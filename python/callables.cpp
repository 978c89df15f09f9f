#include "python/callables.h"

#include <algorithm>
#include <cstring>

#include "bench/convolution/convolution_judge.h"
#include "bench/harness/memory.h"
#include "validate/untouched_inputs.h"

namespace wavebench::python {
namespace {

thread_local std::exception_ptr interruption;

/// Runs `step` under the GIL, and turns what Python raises into what the suites understand.
template <class Step>
auto in_python(const Step& step) {
  const nb::gil_scoped_acquire gil;
  try {
    try {
      return step();
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_Exception) && !error.matches(PyExc_SystemExit)) throw;
      const nb::module_ errors = nb::module_::import_("wavebench._errors");
      const auto reason = nb::cast<std::string>(errors.attr("reason")(error.value()));
      if (error.matches(errors.attr("Unavailable"))) throw Unavailable(reason);
      throw WrongResult(reason);
    }
  } catch (const nb::python_error&) {
    keep_interruption();
  }
}

/// The C++ side of wavebench._trial.Trial.
template <Real T>
class Trial {
 public:
  Trial(const Callable& callable, const Plan& plan) : components_(plan.bank.components()) {
    in_python([&] {
      trial_ = callable.make_trial(plan.bank, plan.samples, std::string(to_string(plan.precision)));
    });
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    const nb::gil_scoped_acquire gil;
    trial_.reset();
  }

  /// The function's copy is as aligned as the signal is.
  void load(std::span<const T> signal) {
    constexpr std::size_t cache_line = 64;
    const std::size_t skew = reinterpret_cast<std::uintptr_t>(signal.data()) % cache_line / sizeof(T);
    in_python([&] { std::ranges::copy(signal, nb::cast<Vector<T>>(trial_.attr("make_room")(skew)).data()); });
  }

  double call() {
    return in_python([&] {
      trial_.attr("get_ready")();
      const nb::object call = trial_.attr("call");
      return time_calls(1, call);
    });
  }

  /// Gives `use` the last call's rows as they are now, each with all its values.
  template <class Use>
  void with_rows(const Use& use) const {
    in_python([&] { use(nb::cast<std::vector<Vector<const T>>>(trial_.attr("rows")())); });
  }

  void copy_rows(SampleRange range, T* output, std::int64_t row_stride) const {
    with_rows([&](const auto& rows) {
      for (std::int64_t mask = 0; mask < std::ssize(rows); ++mask) {
        std::copy_n(rows[mask].data() + range.begin * components_, range.size() * components_,
                    output + mask * row_stride);
      }
    });
  }

  /// Copies the signal as the function has left it.
  void copy_signal(std::span<T> to) const {
    in_python(
        [&] { std::ranges::copy(span_of(nb::cast<Vector<const T>>(trial_.attr("signal")())), to.begin()); });
  }

  void require_unchanged_masks() const {
    in_python([&] { trial_.attr("check_masks")(); });
  }

  /// What the callable's own check says of the last rows, if they pass.
  std::string own_check() const {
    return in_python([&] { return nb::cast<std::string>(trial_.attr("own_check")()); });
  }

  /// Says so, if the last rows came back with fewer bits than the signal had.
  std::string narrower_dtype() const {
    return in_python([&] { return nb::cast<std::string>(trial_.attr("narrower_dtype")()); });
  }

  bool is_on_gpu() const {
    return in_python([&] { return nb::cast<bool>(trial_.attr("is_on_gpu")()); });
  }

 private:
  int components_;
  nb::object trial_;
};

/// The function makes whole rows, from which a run takes its range.
template <Real T>
class CallableEngine final : public EngineOf<T> {
 public:
  CallableEngine(const Callable& callable, const Plan& plan)
      : EngineOf<T>(plan), trial_(callable, plan), left_signal_(static_cast<std::size_t>(plan.samples)) {}

  void compute(const Job<T>& job) override {
    last_ = job;
    trial_.load(job.signal);
    trial_.call();
    trial_.copy_rows(job.range, job.output, job.row_stride);
    trial_.copy_signal(left_signal_);
    if (const auto change = modified_signal<T>(job.signal, left_signal_)) throw WrongResult(*change);
    trial_.require_unchanged_masks();
  }

  /// The suite judges a copy, which cannot show that the rows went on changing. It asks this while the copy
  /// is still there.
  std::string suspicion() const override {
    const MaskBank& bank = this->plan().bank;
    const std::int64_t width = last_.range.size() * bank.components();
    std::vector<T> now(static_cast<std::size_t>(width * bank.size()));
    trial_.copy_rows(last_.range, now.data(), width);
    for (std::int64_t mask = 0; mask < bank.size(); ++mask) {
      if (std::memcmp(&now[mask * width], last_.row(mask), width * sizeof(T)) != 0)
        throw WrongResult(late_work);
    }
    return trial_.narrower_dtype();
  }

 private:
  Trial<T> trial_;
  std::vector<T> left_signal_;
  Job<T> last_{};
};

template <Real T>
class CallableMeasurement final : public CheckedCalls {
 public:
  // The signal is drawn on one thread, since OpenMP's others would still be spinning as the call starts.
  CallableMeasurement(const Callable& callable, const Workload& workload, const BatchPlan& batch)
      : CheckedCalls(full_check_seconds(batch.plan.bank, batch.plan.samples)),
        callable_(callable),
        plan_(batch.plan),
        gpu_floor_(workload.case_id("limit", "gpu-write", precision_of<T>).name()),
        row_values_(plan_.samples * plan_.bank.components()),
        output_(row_values_ * plan_.bank.size()),
        left_signal_(plan_.samples),
        judge_(batch, workload.signal, 1),
        spots_(judge_.spot_offsets().size() * plan_.bank.components()) {
    plan_seconds_ = time_calls(1, [&] { trial_.emplace(callable, plan_); });
  }

 private:
  // The function allocates its own output, so there is none to fill.
  void renew(const Call& call) override {
    judge_.renew(call);
    trial_->load(judge_.signal().samples());
  }

  double call() override {
    const double seconds = trial_->call();
    trial_->with_rows([&](const auto& rows) {
      T* value = spots_.data();
      for (const std::int64_t offset : judge_.spot_offsets()) {
        value = std::copy_n(rows[offset / row_values_].data() + offset % row_values_, plan_.bank.components(),
                            value);
      }
    });
    trial_->copy_signal(left_signal_.span());
    return seconds;
  }

  bool passes_spot_check() override {
    return !callable_.has_own_check && judge_.passes_spot_check({left_signal_.span(), spots_});
  }

  Findings check_all() override {
    trial_->require_unchanged_masks();
    Findings findings = callable_.has_own_check ? check_its_own_way() : check_by_the_rule();
    findings.items = static_cast<double>(plan_.samples * plan_.bank.size());
    findings.labels["item"] = "coef";
    findings.counters["plan_seconds"] = plan_seconds_;
    if (callable_.threads > 0) findings.counters["threads"] = callable_.threads;
    if (trial_->is_on_gpu())
      findings.labels.insert({{"device", "gpu"}, {"floor", gpu_floor_}, {"unblocked", "true"}});
    return findings;
  }

  Findings check_by_the_rule() {
    const auto refresh = [&] { trial_->copy_rows({0, plan_.samples}, output_.data(), row_values_); };
    refresh();
    return judge_.check_all({left_signal_.span(), spots_}, output_.span(), refresh, false);
  }

  Findings check_its_own_way() const {
    judge_.signal().require_unchanged(left_signal_.span());
    return {.counters = shape_counters(plan_.bank, plan_.samples),
            .labels = {{"own_check", trial_->own_check()}}};
  }

  Callable callable_;
  Plan plan_;
  std::string gpu_floor_;
  std::int64_t row_values_;
  Buffer<T> output_;  ///< A copy of the function's.
  Buffer<T> left_signal_;
  ConvolutionJudge<T> judge_;
  std::vector<T> spots_;
  std::optional<Trial<T>> trial_;
  double plan_seconds_ = 0;
};

}  // namespace

EngineInfo engine_of(const Callable& callable) {
  const auto plan = [callable](const Plan& wanted) {
    return with_precision(wanted.precision, [&]<Real T>(T) -> std::unique_ptr<Engine> {
      return std::make_unique<CallableEngine<T>>(callable, wanted);
    });
  };
  return {.name = callable.name,
          .plan = plan,
          .cost_per_tap = callable.cost_per_tap,
          .is_peer = callable.is_peer};
}

std::unique_ptr<Measurement> measure_callable(const Callable& callable, const Workload& workload,
                                              Precision precision) {
  // The function's output, its temporaries, our copy, and what a check of its own may make.
  constexpr double outputs_in_memory = 4;
  return with_precision(precision, [&]<Real T>(T) -> std::unique_ptr<Measurement> {
    require_memory(outputs_in_memory * sizeof(T) * static_cast<double>(workload.output_values()));
    return std::make_unique<CallableMeasurement<T>>(callable, workload, workload.batch(precision, {}));
  });
}

void keep_interruption() {
  interruption = std::current_exception();
  throw Error("it was interrupted");
}

void rethrow_interruption() {
  if (interruption) std::rethrow_exception(std::exchange(interruption, nullptr));
}

}  // namespace wavebench::python
