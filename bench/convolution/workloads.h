// The shapes that engines are timed on. docs/benchmarks.md lists them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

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

  /// The real values in the output.
  std::int64_t output_values() const { return samples * std::ssize(lengths) * (is_complex ? 2 : 1); }
  /// The real multiply-adds of the direct sum.
  double multiply_adds() const;
  /// Of the case that times `subject` on it.
  CaseId case_id(const std::string& kind, const std::string& subject, Precision precision) const;
  /// The same bank on a signal of another length.
  Workload with_samples(std::int64_t other_samples) const;
};

/// The signal length of most workloads.
inline constexpr std::int64_t standard_samples = std::int64_t{1} << 20;

/// morlet, short, long, complex, random and tiny.
std::vector<Workload> standard_workloads();

/// A user's own bank. Its name ends in a digest, so that only like is compared with like.
Workload custom_workload(const MaskSpec& spec);
Workload custom_workload(const MaskBank& bank);

/// Those banks on a user's signal. A digest of it joins their settings.
std::vector<Workload> on_signal(const std::vector<Workload>& workloads, std::vector<double> signal);

/// The masks in a sweep, unless the user chooses.
inline constexpr std::int64_t standard_sweep_masks = 16;

/// Random masks of one length: a point in a sweep.
Workload sweep_workload(std::int64_t taps, std::int64_t masks);

/// A few points round where direct sums and transforms cross over, short enough for the quick suite.
std::vector<Workload> standard_sweep();

}  // namespace wavebench
