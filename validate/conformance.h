// The conformance suite, which the tests and `wavebench validate` both run. docs/accuracy.md lists its cases.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/registry.h"

namespace wavebench {

struct CaseNote {
  std::string name;
  std::string reason;
  bool has_cause = false;     ///< Whether the reason says why a failure came about, as well as where.
  bool shows_period = false;  ///< Whether it says that the errors repeat with a tile's period.
};

/// A case that ended the process, or hung, in an earlier attempt.
struct Crash {
  std::string result;  ///< A ConformanceResult::name().
  CaseNote note;
};

struct ConformanceOptions {
  /// With no variant named, each is tried; with one, only the engines that have it. With 0 threads, a
  /// threaded engine is tried at several counts.
  EngineOptions engine{};
  std::vector<Precision> precisions{Precision::f32, Precision::f64};
  std::uint64_t seed = 0;
  /// Only the cases whose names contain this text.
  std::string case_filter{};
  /// Told of each case before it is tried, with how many came before it and how many there are.
  std::function<void(const std::string& name, std::int64_t done, std::int64_t total)> progress{};
  /// Told the names of a result and a case before the engine is planned for it.
  std::function<void(const std::string& result, const std::string& name)> before_trial{};
  /// Each of these fails without being tried, and the later cases of its result are skipped.
  std::vector<Crash> crashes{};
  /// The engines are some of those that were chosen, so it is no error if they all lack the variant.
  bool is_retry = false;
  /// The engines compute whole rows whatever the range, which makes more cases too slow for a direct sum.
  bool has_whole_rows = false;
};

enum class Verdict { passed, failed, skipped, incomplete };
std::string_view to_string(Verdict verdict);

/// How one variant of an engine did in one precision.
struct ConformanceResult {
  std::string engine;
  std::string variant;  ///< Empty for an engine without variants.
  Precision precision = Precision::f64;
  bool on_host = false;  ///< A GPU engine whose kernels ran on the CPU.
  std::int64_t passed = 0;
  std::vector<CaseNote> failed{};
  std::vector<CaseNote> skipped{};  ///< The cases for which the engine threw Unavailable.
  double error_ratio = 0;           ///< The worst of all its runs.
  /// The cases that would take this kind of engine too long. Reports show them as skipped.
  std::vector<CaseNote> left_out{};
  /// Those among the passed cases whose work was all another engine's. They show nothing of this one.
  std::vector<CaseNote> delegated{};

  /// Failed if any case did. Skipped if the engine's own code could not run, and incomplete if it was not
  /// reached or was unavailable for most cases.
  Verdict verdict() const;
  /// "direct/f32", "cpu/avx2/f32" or "gpu-naive/f32/device:host".
  std::string name() const;
};

/// What EngineInfo::variants lists, or one empty name if it lists none.
std::vector<std::string> variants_of(const EngineInfo& engine, const EngineOptions& options);

/// The first of failed, passed, incomplete and skipped that any result has.
Verdict overall_verdict(std::span<const ConformanceResult> results);

/// Throws InputError for an impossible thread count, or a filter that matches no case. It runs no engine.
void check_conformance_options(const ConformanceOptions& options);

/// Throws InputError if the options name a variant that no engine has. An engine may start CUDA to list them.
void check_variant(std::span<const EngineInfo> engines, const ConformanceOptions& options);

/// A result for each engine, variant and precision, in that order. Whatever an engine throws, but for
/// Unavailable, fails the case. Throws InputError for bad options or a variant that no engine has, and Error
/// if the machine has no more threads to give.
std::vector<ConformanceResult> run_conformance(std::span<const EngineInfo> engines,
                                               const ConformanceOptions& options = {});

inline std::vector<ConformanceResult> run_conformance(const EngineInfo& engine,
                                                      const ConformanceOptions& options = {}) {
  return run_conformance({&engine, 1}, options);
}

/// As run_conformance, in a child process, so that an engine which crashes, exits or spends `timeout_seconds`
/// on a case fails that case, and the other results are kept. It forks: call it before this process has
/// started a thread or MPI, or used a GPU.
std::vector<ConformanceResult> run_isolated_conformance(std::span<const EngineInfo> engines,
                                                        const ConformanceOptions& options,
                                                        double timeout_seconds);

}  // namespace wavebench
