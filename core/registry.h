// How an engine describes itself, and how a program adds one of its own to the built-in ones.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/batch_engine.h"
#include "core/engine.h"

namespace wavebench {

struct EngineInfo {
  /// Letters, digits, '-' and '_': it becomes part of case names.
  std::string name;
  std::string description{};
  /// Plans an engine. Throws Unavailable for what this machine or engine cannot do, which suites show as a
  /// skip.
  std::function<std::unique_ptr<Engine>(const Plan&)> plan{};
  /// The code paths that can run here with these options, best first. Conformance covers each. May be unset.
  std::function<std::vector<std::string>(const EngineOptions&)> variants{};
  bool uses_threads = false;
  bool uses_gpu = false;
  /// Whether a run's time grows in proportion to the taps. Suites use it to leave out cases that take too
  /// long.
  bool cost_per_tap = true;
  /// For an engine that hands some masks to another: the names of those that work on masks of these lengths.
  /// Results then say what really ran. May be unset.
  std::function<std::vector<std::string>(const std::vector<std::int64_t>& lengths)> workers{};
  /// What EngineOptions::settings may hold.
  std::vector<SettingInfo> settings{};
  /// In place of `workers`, where they depend on the settings. It is given all of those.
  std::function<std::vector<std::string>(const std::vector<std::int64_t>& lengths, const Settings&)>
      workers_by_settings{};
  /// For an engine that takes hops, magnitudes, powers or batches faster by itself than through the adapter
  /// of wavebench::plan_batch. It returns null for a plan that it leaves to the adapter. May be unset.
  std::function<std::unique_ptr<BatchEngine>(const BatchPlan&)> plan_batch{};
  /// Whether it is another project's library. Results set each engine against the fastest of those.
  bool is_peer = false;

  /// The engines that work on masks of these lengths, with these settings: usually just this one.
  std::vector<std::string> workers_for(const std::vector<std::int64_t>& lengths, const Settings& given) const;
};

/// Throws InputError, saying what there is, unless one of the engines has that setting, and all that have it
/// allow the value.
void check_setting(std::span<const EngineInfo> engines, const std::string& name, std::int64_t value);

/// An EngineInfo::plan for a class template whose instances derive from EngineOf<T>.
template <template <class> class Implementation>
std::unique_ptr<Engine> plan_with(const Plan& plan) {
  if (plan.precision == Precision::f32) return std::make_unique<Implementation<float>>(plan);
  return std::make_unique<Implementation<double>>(plan);
}

/// Plans any engine for a batch: with its own plan_batch if that takes the plan, and otherwise with an
/// adapter that runs it on one signal at a time and reduces the coefficients.
std::unique_ptr<BatchEngine> plan_batch(const EngineInfo& engine, const BatchPlan& batch);

/// Adds an engine to this program. Call it before the engines are first listed; it returns true so that it
/// can initialise a static variable. Throws InputError for a bad name or a missing plan function.
bool register_engine(EngineInfo engine);

/// What register_engine was given, in order.
const std::vector<EngineInfo>& registered_engines();

/// The rules of every list of engines. Both throw InputError: the first for a bad name or no planner.
void check_registration(const std::string& name, bool has_planner);
[[noreturn]] void refuse_repeated_name(const std::string& name);

}  // namespace wavebench
