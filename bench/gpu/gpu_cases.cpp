#include "bench/gpu/gpu_cases.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "bench/cpu/conv_cases.h"
#include "bench/cpu/engine_measurements.h"
#include "bench/cpu/mask_measurement.h"
#include "bench/gpu/measurements.h"
#include "gpu/gpu_engines.h"

namespace wavebench::gpu {
namespace {

using SharedWorkload = std::shared_ptr<const Workload>;

// Billions of multiply-adds: the host layer does about one a second. A GPU needs no limit.
constexpr double host_gmac = 3;

const std::vector<EngineInfo>& engines() {
  static const std::vector<EngineInfo> list = gpu_engines();
  return list;
}

std::unique_ptr<Measurement> prepare_kernels(const EngineInfo& engine, const Workload& workload,
                                             Precision precision, const EngineOptions& options, Cache cache) {
  const auto runtime = open_runtime(options);
  const MaskBank bank = workload.bank();
  return with_precision(precision, [&]<Real T>(T) {
    return measure_kernels(plan_filter(engine.name, DeviceBank<T>(runtime, bank), workload.samples), bank,
                           workload, cache, engine.cost_per_tap);
  });
}

std::unique_ptr<Measurement> prepare_end_to_end(const EngineInfo& engine, const Workload& workload,
                                                Precision precision, const EngineOptions& options) {
  open_runtime(options);  // So that a missing GPU shows before gigabytes of output are allocated.
  return measure_run(engine, {workload.bank(), workload.samples, precision, options}, workload.signal);
}

class CaseList {
 public:
  CaseList(const ShapeFlags& shapes, const EngineOptions& options)
      : options_(options),
        own_bank_(shapes.has_own_bank()),
        max_gmac_(shapes.max_gmac().value_or(
            options.device == Device::host ? host_gmac : std::numeric_limits<double>::infinity())) {
    if (!own_bank_) add_limits();
    for (Workload& workload : chosen_workloads(shapes)) {
      const auto shared = std::make_shared<const Workload>(std::move(workload));
      for (const Precision precision : {Precision::f32, Precision::f64}) {
        add_floor(*shared, precision);
        for (const EngineInfo& engine : engines()) add_runs(engine, shared, precision);
        add_masks(*shared, precision, BankLayout::padded);
        add_masks(*shared, precision, BankLayout::packed);
      }
    }
  }

  std::vector<Case> take() { return std::move(cases_); }

 private:
  /// `measure` takes the runtime.
  template <class Measure>
  Case& add(const CaseId& id, bool quick, const Measure& measure) {
    return cases_.emplace_back(
        Case{.name = id.name(),
             .prepare = [measure, options = options_] { return measure(open_runtime(options)); },
             .quick = quick});
  }

  void add_limits() {
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      add({.kind = "limit", .subject = "gpu-fma", .precision = std::string(to_string(precision))}, true,
          [=](const auto& runtime) { return measure_device_fma(runtime, precision); });
    }
    const auto add_copy = [&](const std::string& name, Copy direction) {
      add({"limit", name}, true, [=](const auto& runtime) { return measure_copy(runtime, direction); });
    };
    add_copy("gpu-copy", Copy::within_device);
    add_copy("gpu-upload", Copy::to_device);
    add_copy("gpu-download", Copy::to_host);
  }

  // Checking a large output on the CPU takes far longer than timing it, so the quick suite has only the
  // headline workload: every timing in f32, and the cold kernels in f64.
  bool is_quick(const Workload& workload) const { return own_bank_ || workload.name == "morlet"; }

  void add_floor(const Workload& workload, Precision precision) {
    const std::int64_t bytes = workload.output_values() * (precision == Precision::f32 ? 4 : 8);
    add(workload.case_id("limit", "gpu-write", precision), is_quick(workload),
        [=](const auto& runtime) { return measure_device_write(runtime, bytes); });
  }

  void add_runs(const EngineInfo& engine, const SharedWorkload& workload, Precision precision) {
    const CaseId id = workload->case_id("conv", engine.name, precision);
    Case cold{.name = id.name(), .quick = is_quick(*workload), .labels = labels_for(engine, *workload)};
    if (const double gmac = workload->multiply_adds() / 1e9; engine.cost_per_tap && gmac > max_gmac_) {
      cold.skip_reason =
          "too slow; --max-gmac " + std::to_string(std::llround(std::ceil(gmac))) + " admits it";
    }
    Case end_to_end = cold;
    end_to_end.quick = cold.quick && precision == Precision::f32;
    Case hot = end_to_end;
    hot.name = id.with("cache", "hot").name();
    end_to_end.name = id.with("timing", "end-to-end").name();
    cold.labels["floor"] = hot.labels["floor"] = workload->case_id("limit", "gpu-write", precision).name();

    const EngineOptions options = options_;
    cold.prepare = [=, &engine] {
      return prepare_kernels(engine, *workload, precision, options, Cache::cold);
    };
    hot.prepare = [=, &engine] { return prepare_kernels(engine, *workload, precision, options, Cache::hot); };
    end_to_end.prepare = [=, &engine] { return prepare_end_to_end(engine, *workload, precision, options); };
    cases_.insert(cases_.end(), {cold, hot, end_to_end});
  }

  void add_masks(const Workload& workload, Precision precision, BankLayout layout) {
    const CaseId id{"masks", layout == BankLayout::padded ? "gpu-padded" : "gpu-packed", workload.name,
                    std::string(to_string(precision))};
    if (!workload.spec || !can_check_bank(*workload.spec)) return;
    if (std::ranges::find(cases_, id.name(), &Case::name) != cases_.end()) return;  // At another length.
    const bool quick =
        precision == Precision::f32 && (workload.name == "morlet" || workload.name == "complex");
    add(id, quick, [=, spec = *workload.spec](const auto& runtime) {
      return measure_generation(runtime, spec, precision, layout);
    }).labels = {{"shape", workload.description}};
  }

  EngineOptions options_;
  bool own_bank_;
  double max_gmac_;
  std::vector<Case> cases_;
};

class Untimed : public Measurement {
 public:
  Untimed(std::unique_ptr<Measurement> measurement, std::string note)
      : measurement_(std::move(measurement)), note_(std::move(note)) {}

  double run(std::int64_t iterations) override { return measurement_->run(iterations); }
  void arm() override { measurement_->arm(); }
  Overhead overhead() const override { return measurement_->overhead(); }
  Findings check() override {
    measurement_->check();
    throw Unavailable("right on the host layer, which has no GPU time to report" + note_);
  }

 private:
  std::unique_ptr<Measurement> measurement_;
  std::string note_;
};

}  // namespace

std::vector<Case> gpu_cases(const ShapeFlags& shapes, const EngineOptions& options) {
  std::vector<Case> cases = CaseList(shapes, options).take();
  if (options.device == Device::host) std::ranges::transform(cases, cases.begin(), without_time);
  return cases;
}

Case without_time(Case item) {
  item.name = CaseId::parse(item.name).with("device", "host").name();
  const std::string note = item.labels.contains("ran") ? " (ran " + item.labels["ran"] + ")" : "";
  item.prepare = [prepare = item.prepare, note] { return std::make_unique<Untimed>(prepare(), note); };
  return item;
}

}  // namespace wavebench::gpu
