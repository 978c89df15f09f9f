#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/engine.h"
#include "flags/command_line.h"

namespace wavebench {

/// Which values of the engines' settings to time, beside the defaults.
struct Tuning {
  /// From --set. Every combination is timed.
  std::map<std::string, std::vector<std::int64_t>> values{};
  /// Whether to try each other setting's sweep values too, one setting at a time.
  bool sweeps = false;
  /// Whether to time each end-to-end case into a pinned output too.
  bool pins_output = false;
};

/// The flags of a GPU benchmark binary. `wavebench run` and `compare --ab` read them to pass them on.
/// Construct it before line.parse(), and ask it afterwards.
class GpuFlags {
 public:
  explicit GpuFlags(CommandLine& line);
  GpuFlags(const GpuFlags&) = delete;
  GpuFlags& operator=(const GpuFlags&) = delete;

  /// Only the device is set.
  const EngineOptions& options() const { return options_; }
  bool requires_gpu() const { return requires_gpu_; }
  const Tuning& tuning() const { return tuning_; }

  /// Those that the user gave, each as --name or --name=value.
  std::vector<std::string> arguments() const;

 private:
  const CommandLine& line_;
  EngineOptions options_;
  bool requires_gpu_ = false;
  Tuning tuning_;
};

}  // namespace wavebench
