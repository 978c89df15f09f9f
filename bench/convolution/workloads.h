// The shapes that engines are timed on. docs/benchmarks.md lists them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/batch_engine.h"
#include "core/mask_recipes.h"
#include "results/case_id.h"

namespace wavebench {

/// A user's own signal. Null stands for seeded noise.
using OwnSignal = std::shared_ptr<const std::vector<double>>;

/// A signal length and a bank. The bank is made only on demand, so that listing cases is quick.
struct Workload {
  std::string name;
  /// What sets it apart from others of its name, such as its length.
  std::vector<CaseId::Setting> settings{};
  std::string description{};
  std::int64_t samples = 0;
  std::vector<std::int64_t> lengths{};
  bool is_complex = false;
  std::function<MaskBank()> bank{};
  /// Set if a recipe makes the bank.
  std::optional<MaskSpec> spec{};
  /// Whatever runs the workload must use it, since the settings say so.
  OwnSignal signal{};
  Reduction reduction{};
  std::int64_t signals = 1;

  /// As in BatchPlan.
  bool is_plain() const { return reduction.keeps_all() && signals == 1; }
  BatchPlan batch(Precision precision, const EngineOptions& options) const {
    return {{bank(), samples, precision, options}, reduction, signals};
  }
  /// The real values in the output.
  std::int64_t output_values() const;
  /// The real multiply-adds of the direct sum.
  double multiply_adds() const;
  /// Of the case that times `subject` on it.
  CaseId case_id(const std::string& kind, const std::string& subject, Precision precision) const;
  /// The same bank on a signal of another length.
  Workload with_samples(std::int64_t other_samples) const;
  /// The same bank on a batch of that many signals.
  Workload with_signals(std::int64_t count) const;
};

/// The signal length of most workloads.
inline constexpr std::int64_t standard_samples = std::int64_t{1} << 20;

/// morlet, short, long, complex, smooth, random and tiny.
std::vector<Workload> standard_workloads();

/// smooth with a hop, and batch as powers with a hop.
std::vector<Workload> reduced_workloads();

/// A user's own bank. Its name ends in a digest, so that only like is compared with like.
Workload custom_workload(const MaskSpec& spec);
Workload custom_workload(const MaskBank& bank);

/// Those banks on a user's signal. A digest of it joins their settings.
std::vector<Workload> on_signal(const std::vector<Workload>& workloads, std::vector<double> signal,
                                std::int64_t channels = 1);

/// The masks in a sweep, unless the user chooses.
inline constexpr std::int64_t standard_sweep_masks = 16;

/// Random masks of one length: a point in a sweep.
Workload sweep_workload(std::int64_t taps, std::int64_t masks);

/// A few points round where direct sums and transforms cross over, short enough for the quick suite.
std::vector<Workload> standard_sweep();

}  // namespace wavebench
