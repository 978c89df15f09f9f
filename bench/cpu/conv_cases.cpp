#include "bench/cpu/conv_cases.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "bench/cpu/engine_measurements.h"
#include "bench/cpu/mask_measurement.h"
#include "bench/harness/limit_measurements.h"
#include "core/text.h"

namespace wavebench {
namespace {

// Billions of multiply-adds that an engine with a cost per tap is given: `direct` does a few a second. The
// quick suite's limit admits `short`, and the full suite's every workload but `long`.
constexpr double quick_gmac = 3;
constexpr double full_gmac = 200;

/// An engine on one of its code paths.
struct EngineSetup {
  const EngineInfo* engine = nullptr;
  std::string variant{};  ///< Empty: the best.
};

/// Each engine that uses no GPU, on those of `variants` that it has, or else on its best. "best" and "all"
/// are understood, and case is ignored. Throws InputError for a variant that no engine has here.
std::vector<EngineSetup> engine_setups(const std::vector<EngineInfo>& engines,
                                       const std::vector<std::string>& variants) {
  std::set<std::string> wanted;
  for (const std::string& variant : variants) wanted.insert(lower_case(variant));
  std::set<std::string> known{"all", "best"};
  std::vector<EngineSetup> setups;
  for (const EngineInfo& engine : engines) {
    if (engine.uses_gpu) continue;
    std::vector<EngineSetup> forced;
    for (const std::string& variant : engine.variants ? engine.variants({}) : std::vector<std::string>{}) {
      known.insert(lower_case(variant));
      if (wanted.contains("all") || wanted.contains(lower_case(variant)))
        forced.push_back({&engine, variant});
    }
    if (forced.empty() || wanted.contains("best")) setups.push_back({&engine});
    setups.insert(setups.end(), forced.begin(), forced.end());
  }
  for (const std::string& variant : wanted) {
    if (!known.contains(variant)) {
      throw InputError("no engine has the variant " + quote(variant) + " on this machine: use one of " +
                       join({known.begin(), known.end()}, ", "));
    }
  }
  return setups;
}

class CaseList {
 public:
  CaseList(const std::vector<EngineInfo>& engines, const Shapes& shapes, Suite suite)
      : setups_(engine_setups(engines, shapes.variants)),
        threads_(shapes.threads),
        max_gmac_(shapes.max_gmac.value_or(suite == Suite::quick ? quick_gmac : full_gmac)),
        own_bank_(shapes.has_own_bank),
        suite_(suite) {}

  std::vector<Case> take() { return std::move(cases_); }

  void add_peak() {
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      const CaseId id{.kind = "limit", .subject = "fma", .precision = std::string(to_string(precision))};
      for (const std::int64_t threads : threads_) {
        cases_.push_back({.name = on_threads(id, threads).name(),
                          .prepare = [=] { return measure_fma(precision, static_cast<int>(threads)); },
                          .quick = true});
      }
    }
  }

  // Ratios mean something only between neighbours in time, so the fastest engines come right after their
  // floor.
  void add(const std::shared_ptr<const Workload>& workload) {
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      for (const std::int64_t threads : threads_) {
        add_floor(*workload, precision, threads);
        for (const EngineSetup& setup : setups_) {
          if (setup.engine->uses_threads) add_run({workload, precision, setup, threads});
        }
      }
      for (const EngineSetup& setup : setups_) {
        if (!setup.engine->uses_threads) add_run({workload, precision, setup, threads_.front()});
      }
      if (workload->is_plain()) add_plans(workload, precision);
    }
    add_masks(*workload);
  }

  /// Says, under the names that its cases would have, why a GPU engine has none here.
  void add_misplaced(const EngineInfo& engine, const Workload& workload) {
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      cases_.push_back({.name = workload.case_id("conv", engine.name, precision).name(),
                        .quick = own_bank_ || workload.name == "morlet",
                        .skip_reason = "this program times no GPU engine: link wavebench::bench_gpu_main in "
                                       "place of wavebench::bench_main",
                        .labels = labels_for(engine, workload)});
    }
  }

 private:
  struct Pairing {
    std::shared_ptr<const Workload> workload;
    Precision precision;
    EngineSetup setup;
    std::int64_t threads;

    BatchPlan batch() const {
      return workload->batch(precision, {.threads = static_cast<int>(threads), .variant = setup.variant});
    }

    Case named(const std::string& kind) const {
      CaseId id = on_threads(workload->case_id(kind, setup.engine->name, precision),
                             setup.engine->uses_threads ? threads : 0);
      if (!setup.variant.empty()) id = id.with("variant", lower_case(setup.variant));
      return {.name = id.name(), .labels = labels_for(*setup.engine, *workload)};
    }
  };

  static CaseId on_threads(const CaseId& id, std::int64_t threads) {
    return threads == 0 ? id : id.with("threads", std::to_string(threads));
  }

  static std::string floor_name(const Workload& workload, Precision precision, std::int64_t threads) {
    return on_threads(workload.case_id("limit", "write", precision), threads).name();
  }

  // Checking a large output takes about a second, which is what limits the quick suite: it has the headline
  // workload in both precisions, and the other large ones in f32.
  bool is_quick(const Workload& workload, Precision precision) const {
    if (!own_bank_ && workload.name == "batch") return false;  // It takes several seconds.
    return own_bank_ || precision == Precision::f32 || workload.name == "morlet" || workload.name == "tiny";
  }

  void add_floor(const Workload& workload, Precision precision, std::int64_t threads) {
    const std::int64_t values = workload.output_values();
    cases_.push_back({.name = floor_name(workload, precision, threads),
                      .prepare = [=] { return measure_write(values, precision, static_cast<int>(threads)); },
                      .quick = is_quick(workload, precision)});
  }

  void add_run(const Pairing& pairing) {
    Case item = pairing.named("conv");
    item.prepare = [pairing] {
      return measure_run(*pairing.setup.engine, pairing.batch(), pairing.workload->signal);
    };
    item.quick = is_quick(*pairing.workload, pairing.precision);
    item.labels["floor"] = floor_name(*pairing.workload, pairing.precision, pairing.threads);
    const double gmac = pairing.workload->multiply_adds() / 1e9;
    if (pairing.setup.engine->cost_per_tap && gmac > max_gmac_) {
      item.skip_reason = "too slow for the " + to_string(suite_) + " suite; --max-gmac " +
                         std::to_string(std::llround(std::ceil(gmac))) + " admits its multiply-adds";
    }
    cases_.push_back(std::move(item));
  }

  void add_plans(const std::shared_ptr<const Workload>& workload, Precision precision) {
    for (const EngineSetup& setup : setups_) {
      for (const std::int64_t threads : threads_) {
        const Pairing pairing{workload, precision, setup, threads};
        Case item = pairing.named("plan");
        item.prepare = [pairing] {
          return measure_plan(*pairing.setup.engine, pairing.batch().plan, pairing.workload->signal);
        };
        item.quick = workload->name == "morlet" && precision == Precision::f32;
        cases_.push_back(std::move(item));
        if (!setup.engine->uses_threads) break;
      }
    }
  }

  void add_masks(const Workload& workload) {
    const std::string name = CaseId{"masks", "cpu", workload.name, "f64"}.name();
    if (!workload.spec || !can_check_bank(*workload.spec)) return;
    if (std::ranges::find(cases_, name, &Case::name) != cases_.end()) return;  // At another length.
    cases_.push_back({.name = name,
                      .prepare = [spec = *workload.spec] { return measure_masks(spec); },
                      .quick = workload.name == "morlet" || workload.name == "complex",
                      .labels = {{"shape", workload.description}}});
  }

  std::vector<EngineSetup> setups_;
  std::vector<std::int64_t> threads_;
  double max_gmac_;
  bool own_bank_;
  Suite suite_;
  std::vector<Case> cases_;
};

}  // namespace

Labels labels_for(const EngineInfo& engine, const Workload& workload, const Settings& settings) {
  Labels labels{{"engine", engine.name}, {"shape", workload.description}};
  if (workload.signals > 1) labels["shape"] += ", on " + std::to_string(workload.signals) + " signals";
  const std::string ran = join(engine.workers_for(workload.lengths, settings), " + ");
  if (ran != engine.name) labels["ran"] = ran;
  if (engine.uses_gpu) labels["device"] = "gpu";
  if (engine.is_peer) labels["peer"] = "true";
  return labels;
}

std::vector<Case> conv_cases(const std::vector<EngineInfo>& engines, const Shapes& shapes, Suite suite) {
  CaseList list(engines, shapes, suite);
  if (!shapes.has_own_bank) list.add_peak();
  for (const Workload& workload : shapes.workloads) {
    const auto shared = std::make_shared<const Workload>(workload);
    list.add(shared);
    for (const EngineInfo& engine : engines) {
      if (engine.uses_gpu) list.add_misplaced(engine, *shared);
    }
  }
  if (!shapes.has_own_shape) {
    for (Workload& point : standard_sweep()) list.add(std::make_shared<const Workload>(std::move(point)));
  }
  return list.take();
}

}  // namespace wavebench
