#include "bench/gpu/gpu_cases.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <optional>

#include "bench/cpu/engine_measurements.h"
#include "bench/cpu/mask_measurement.h"
#include "bench/gpu/case_observers.h"
#include "bench/gpu/measurements.h"
#include "bench/gpu/tuning.h"
#include "engines/engines.h"
#include "gpu/device_registry.h"
#include "results/host_check.h"

namespace wavebench::gpu {
namespace {

using SharedWorkload = std::shared_ptr<const Workload>;

// Billions of multiply-adds: the host layer does about one a second. A GPU needs no limit.
constexpr double host_gmac = 3;

/// A GPU engine, and the settings to time it with.
struct Subject {
  const EngineInfo* engine;
  /// Unset for an engine that takes only host memory, whose kernels cannot be timed apart.
  std::optional<DeviceEngineInfo> on_device{};
  std::vector<Settings> end_to_end_choices{};
  /// The same without the pipeline's settings, which make no difference to kernel times.
  std::vector<Settings> kernel_choices{};

  /// Throws Unavailable if the engine cannot run on that device.
  std::shared_ptr<Runtime> open(const EngineOptions& options) const {
    require_build(on_device.value(), options.device);
    return open_runtime(options);
  }
};

using SharedSubject = std::shared_ptr<const Subject>;

std::vector<SharedSubject> list_subjects(const Tuning& tuning) {
  std::vector<EngineInfo> engines;
  std::ranges::copy_if(all_engines(), std::back_inserter(engines), &EngineInfo::uses_gpu);
  for (const auto& [name, values] : tuning.values) {
    for (const std::int64_t value : values) check_setting(engines, name, value);
  }
  const std::vector<DeviceEngineInfo> on_device = device_engines();
  std::vector<SharedSubject> subjects;
  for (const EngineInfo& engine : engines) {
    Subject subject{.engine = &find_engine(engine.name),
                    .end_to_end_choices = settings_to_time(engine.settings, tuning)};
    const auto found = std::ranges::find(on_device, engine.name, &DeviceEngineInfo::name);
    if (found != on_device.end()) subject.on_device = *found;
    subject.kernel_choices =
        settings_to_time(subject.on_device.value_or(DeviceEngineInfo{}).settings, tuning);
    subjects.push_back(std::make_shared<const Subject>(std::move(subject)));
  }
  return subjects;
}

std::unique_ptr<Measurement> prepare_kernels(const Subject& subject, const Workload& workload,
                                             Precision precision, const EngineOptions& options, Cache cache) {
  const auto runtime = subject.open(options);
  const MaskBank bank = workload.bank();
  const EngineInfo& engine = *subject.engine;
  return with_precision(precision, [&]<Real T>(T) {
    auto filter = plan_filter(engine.name, DeviceBank<T>(runtime, bank), workload.samples, options.settings);
    return measure_kernels(std::move(filter), bank, workload, cache, engine.cost_per_tap);
  });
}

std::unique_ptr<Measurement> prepare_end_to_end(const Subject& subject, const Workload& workload,
                                                Precision precision, const EngineOptions& options,
                                                bool pins_output) {
  // So that a missing GPU shows before gigabytes of output are allocated. Other engines find their own.
  if (subject.on_device) subject.open(options);
  OutputAllocator allocate;
  if (pins_output) {
    allocate = [runtime = open_runtime(options)](std::int64_t bytes) {
      const auto pinned = std::make_shared<PinnedBuffer<std::byte>>(runtime, bytes);
      return std::shared_ptr<void>(pinned, pinned->data());
    };
  }
  return measure_run(*subject.engine, workload.batch(precision, options), workload.signal, allocate);
}

class CaseList {
 public:
  CaseList(const Shapes& shapes, const EngineOptions& options, const Tuning& tuning)
      : options_(options),
        pins_output_(tuning.pins_output),
        own_bank_(shapes.has_own_bank),
        max_gmac_(shapes.max_gmac.value_or(
            options.device == Device::host ? host_gmac : std::numeric_limits<double>::infinity())) {
    const std::vector<SharedSubject> subjects = list_subjects(tuning);
    if (!own_bank_) add_limits();
    for (const Workload& workload : shapes.workloads) {
      const auto shared = std::make_shared<const Workload>(workload);
      for (const Precision precision : {Precision::f32, Precision::f64}) {
        // Kernels make whole rows of coefficients, which the adapter reduces on the host.
        if (shared->is_plain()) add_floor(*shared, precision);
        for (const SharedSubject& subject : subjects) {
          if (shared->is_plain()) add_kernel_runs(subject, shared, precision);
          add_end_to_end_runs(subject, shared, precision);
        }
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
  // headline workload: every timing in f32, and the cold kernels in f64. That is too much for the host layer.
  bool is_quick(const Workload& workload) const {
    return own_bank_ || workload.name == (options_.device == Device::host ? "tiny" : "morlet");
  }

  void add_floor(const Workload& workload, Precision precision) {
    const std::int64_t bytes = workload.output_values() * (precision == Precision::f32 ? 4 : 8);
    add(workload.case_id("limit", "gpu-write", precision), is_quick(workload),
        [=](const auto& runtime) { return measure_device_write(runtime, bytes); });
  }

  /// A case of the engine with those settings, but for its `prepare`. `timing` ends its name.
  Case& add_run(const EngineInfo& engine, const Settings& settings, const Workload& workload,
                Precision precision, const std::vector<CaseId::Setting>& timing) {
    CaseId id = workload.case_id("conv", engine.name, precision);
    for (const auto& [name, value] : settings) id = id.with(name, std::to_string(value));
    id.settings.insert(id.settings.end(), timing.begin(), timing.end());
    Case item{
        .name = id.name(), .quick = is_quick(workload), .labels = labels_for(engine, workload, settings)};
    if (const double gmac = workload.multiply_adds() / 1e9; engine.cost_per_tap && gmac > max_gmac_) {
      item.skip_reason =
          "too slow; --max-gmac " + std::to_string(std::llround(std::ceil(gmac))) + " admits it";
    }
    return cases_.emplace_back(std::move(item));
  }

  // Other settings give many cases, so the quick suite has one timing of each: the kernels' if it can.
  void add_kernel_runs(const SharedSubject& subject, const SharedWorkload& workload, Precision precision) {
    EngineOptions options = options_;
    for (const Settings& settings : subject->kernel_choices) {
      options.settings = settings;
      for (const Cache cache : {Cache::cold, Cache::hot}) {
        std::vector<CaseId::Setting> timing;
        if (cache == Cache::hot) timing.push_back({"cache", "hot"});
        Case& item = add_run(*subject->engine, settings, *workload, precision, timing);
        item.prepare = [=] { return prepare_kernels(*subject, *workload, precision, options, cache); };
        item.labels["floor"] = workload->case_id("limit", "gpu-write", precision).name();
        if (cache == Cache::hot && (precision != Precision::f32 || !settings.empty())) item.quick = false;
        if (!subject->on_device) {
          item.skip_reason =
              "the engine takes host memory, so its kernels cannot be timed apart: use "
              "register_device_engine";
        }
      }
    }
  }

  void add_end_to_end_runs(const SharedSubject& subject, const SharedWorkload& workload,
                           Precision precision) {
    EngineOptions options = options_;
    for (const Settings& settings : subject->end_to_end_choices) {
      options.settings = settings;
      const bool has_kernel_case =
          !settings.empty() && std::ranges::count(subject->kernel_choices, settings) > 0;
      for (const bool pinned : {false, true}) {
        if (pinned && !(pins_output_ && workload->is_plain())) break;
        std::vector<CaseId::Setting> timing{{"timing", "end-to-end"}};
        if (pinned) timing.insert(timing.begin(), {"output", "pinned"});
        Case& item = add_run(*subject->engine, settings, *workload, precision, timing);
        item.prepare = [=] { return prepare_end_to_end(*subject, *workload, precision, options, pinned); };
        if (precision != Precision::f32 || has_kernel_case) item.quick = false;
      }
    }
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
  bool pins_output_;
  bool own_bank_;
  double max_gmac_;
  std::vector<Case> cases_;
};

Case named_for_host(Case item) {
  item.name = CaseId::parse(item.name).with("device", "host").name();
  return item;
}

class Untimed : public Measurement {
 public:
  Untimed(std::unique_ptr<Measurement> measurement, std::string reason)
      : measurement_(std::move(measurement)), reason_(std::move(reason)) {}

  double run(std::int64_t iterations) override { return measurement_->run(iterations); }
  void arm() override { measurement_->arm(); }
  Overhead overhead() const override { return measurement_->overhead(); }
  Findings check() override {
    measurement_->check();
    throw Unavailable(reason_);
  }

 private:
  std::unique_ptr<Measurement> measurement_;
  std::string reason_;
};

}  // namespace

std::vector<Case> gpu_cases(const Shapes& shapes, const EngineOptions& options, const Tuning& tuning,
                            bool profile) {
  std::vector<Case> cases = CaseList(shapes, options, tuning).take();
  for (Case& item : cases) {
    item = observed(std::move(item), options, profile);
    if (options.device != Device::host) continue;
    item = profile ? named_for_host(std::move(item)) : without_time(std::move(item));
  }
  return cases;
}

Case without_time(Case item) {
  const std::string reason = right_on_host_reason(item.labels.contains("ran") ? item.labels["ran"] : "");
  item.prepare = [prepare = item.prepare, reason] { return std::make_unique<Untimed>(prepare(), reason); };
  return named_for_host(std::move(item));
}

}  // namespace wavebench::gpu
