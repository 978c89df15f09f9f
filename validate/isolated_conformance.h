#pragma once

#include "core/error.h"
#include "validate/conformance.h"

namespace wavebench {

/// As run_conformance, in a child process, so that an engine which crashes, exits or spends `timeout_seconds`
/// on a case fails that case, and the other results are kept. It forks: call it before this process has
/// started a thread or MPI, or used a GPU.
std::vector<ConformanceResult> run_isolated_conformance(std::span<const EngineInfo> engines,
                                                        const ConformanceOptions& options,
                                                        double timeout_seconds);

/// A child process ended without an answer. what() says how.
class ChildDied : public Error {
 public:
  using Error::Error;
};

/// Calls `question` in a child process, for what run_isolated_conformance must not be preceded by. What it
/// throws comes back as an Error. `subject` names it in the message of a ChildDied.
std::string ask_in_child(const std::string& subject, const std::function<std::string()>& question);

}  // namespace wavebench
