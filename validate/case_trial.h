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
  double error_ratio = 0;  ///< The worst of the runs made.
  std::string failure{};   ///< What the first wrong run got wrong. Empty: all were right.
  bool has_cause = false;  ///< Whether `failure` includes a diagnosis.
};

/// Holds a case's signal and truth, so that they are computed once however many engines are tried.
template <Real T>
class CaseTrial {
 public:
  /// Keeps a reference to the case.
  explicit CaseTrial(const ConformanceCase& conformance_case);

  /// Plans the engine, and makes the case's runs in turn, up to the first that is wrong.
  TrialOutcome run(const EngineInfo& engine, const EngineOptions& options) const;

 private:
  void fill_with_junk(const ConformanceRun& run, std::span<T> output, std::int64_t row_stride) const;
  CheckResult judge(const ConformanceRun& run, std::span<const T> signal, std::span<const T> output,
                    std::int64_t row_stride) const;

  const ConformanceCase& case_;
  std::vector<double> signal_;
  std::vector<std::vector<double>> truth_;  ///< Each row over the first run's range. Empty for a large case.
  std::vector<RowLimits> limits_;
};

}  // namespace wavebench
