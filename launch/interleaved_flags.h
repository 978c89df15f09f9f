#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/comparison.h"
#include "flags/gpu_flags.h"
#include "flags/shape_flags.h"
#include "launch/build_contender.h"
#include "system/unfinished_file.h"

namespace wavebench {

/// The flags that only `wavebench compare --ab` has, and the trial that they describe. Construct it before
/// line.parse(), and ask it afterwards.
class InterleavedFlags {
 public:
  explicit InterleavedFlags(CommandLine& line);

  /// One that the user gave, if any.
  std::optional<std::string> first_given() const;
  std::vector<std::string> input_files() const { return shapes_->input_files(); }

  struct Outcome {
    Comparison comparison{};
    std::optional<std::string> shortfall{};  ///< The cause in full, if the comparison is partial.
  };

  /// Sets `signals` once the input has been read, so that the caller can save a partial comparison before a
  /// signal ends the process.
  Outcome compare(const std::string& base, const std::string& next, const std::string& filter,
                  const CompareOptions& options, std::optional<DeferredSignals>& signals) const;

 private:
  const CommandLine& line_;
  std::optional<ShapeFlags> shapes_;
  std::optional<GpuFlags> gpu_;
  std::optional<LauncherFlags> launcher_;
  SideLauncher base_launcher_;
  SideLauncher new_launcher_;
  std::optional<Suite> suite_;
  std::optional<double> budget_seconds_;
  double turn_seconds_ = TurnSettings{}.turn_seconds;
  BuildSettings build_;
};

}  // namespace wavebench
