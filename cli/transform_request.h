// From the flags of `wavebench transform` to the work that they ask for.
#pragma once

#include <string>
#include <vector>

#include "core/registry.h"
#include "flags/frequency_flags.h"
#include "flags/mask_flags.h"
#include "transform/transform_outputs.h"

namespace wavebench {

struct TransformRequest {
  TransformRecord record;
  std::vector<double> signal;  ///< record.plan.samples of them.
};

/// Construct it before line.parse(), and ask it afterwards. What it refuses is an InputError.
class TransformFlags {
 public:
  explicit TransformFlags(CommandLine& line);

  /// Refuses all that can be refused without the signal, which may take long to read.
  void check() const;
  const EngineInfo& engine() const;
  const TransformPaths& paths() const { return paths_; }
  /// Reads the signal, with notes on standard error, and makes the bank.
  TransformRequest load() const;

  /// What load() makes of that bank and a signal of that length and rate, less its notes. It reads no file.
  TransformRecord record(MaskBank bank, std::int64_t samples, std::optional<double> rate_of_file) const;
  bool shares_signal() const { return !private_signal_; }

 private:
  CommandLine& declare_own_options(CommandLine& line);

  std::vector<std::string> arguments_;
  std::string input_;
  TransformPaths paths_;
  std::int64_t hop_ = 1;
  std::string engine_name_ = "cpu";
  std::string precision_name_ = "f64";
  EngineOptions engine_options_;
  bool private_signal_ = false;
  SignalOptions signal_options_;
  FrequencyFlags frequencies_;
  MaskFlags masks_;
};

}  // namespace wavebench
