// Puts engines through one conformance case.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/registry.h"
#include "validate/accuracy_rule.h"
#include "validate/conformance_cases.h"

namespace wavebench {

struct TrialOutcome {
  double error_ratio = 0;     ///< The worst of the runs made.
  std::string failure{};      ///< What the first wrong run got wrong. Empty: all were right.
  bool has_cause = false;     ///< Whether `failure` includes a diagnosis.
  bool shows_period = false;  ///< As in CheckResult.
};

/// Holds a case's signals and truths, so that they are computed once however many engines are tried.
template <Real T>
class CaseTrial {
 public:
  /// Keeps a reference to the case.
  explicit CaseTrial(const ConformanceCase& conformance_case);

  /// Plans the engine, and makes the case's runs in turn, up to the first that is wrong.
  TrialOutcome run(const EngineInfo& engine, const EngineOptions& options) const;

 private:
  /// One of the case's two signals, and what it must give.
  struct Input {
    explicit Input(const ConformanceCase& conformance_case);

    std::vector<double> signal;
    bool is_noise;
    std::vector<std::vector<double>> truth;  ///< Each row over the first run's range. Empty for a large case.
    std::vector<RowLimits> limits;
  };

  BatchPlan batch_of(const EngineOptions& options) const;
  const Input& input_of(const ConformanceRun& run) const { return run.has_other_signal ? other_ : own_; }
  void fill_with_junk(const ConformanceRun& run, std::span<T> output, std::int64_t row_stride) const;
  CheckResult judge(const ConformanceRun& run, std::span<const T> signal, std::span<const T> output,
                    std::int64_t row_stride) const;

  const ConformanceCase& case_;
  Input own_;
  Input other_;
};

}  // namespace wavebench
