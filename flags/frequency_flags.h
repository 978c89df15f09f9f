#pragma once

#include <optional>
#include <string>
#include <vector>

#include "flags/mask_flags.h"

namespace wavebench {

/// --fs and --freqs. Construct it before line.parse(), and ask it afterwards.
class FrequencyFlags {
 public:
  explicit FrequencyFlags(CommandLine& line);
  FrequencyFlags(const FrequencyFlags&) = delete;
  FrequencyFlags& operator=(const FrequencyFlags&) = delete;

  /// In hertz. Empty unless --freqs was given.
  const std::vector<double>& frequencies() const { return frequencies_; }
  /// --fs, or else the rate that the signal's file states.
  std::optional<double> sample_rate(std::optional<double> of_file) const { return rate_ ? rate_ : of_file; }

  /// Throws InputError if --freqs does not go with the mask flags.
  void check(const MaskFlags& masks) const;
  /// The recipe of `masks`, with the scales of --freqs if it was given.
  MaskSpec spec(const MaskFlags& masks, std::optional<double> rate_of_file) const;
  /// What gives another program the same scales.
  std::vector<std::string> arguments(const MaskFlags& masks, std::optional<double> rate_of_file) const;

 private:
  std::string frequencies_text_;
  std::optional<double> rate_;
  std::vector<double> frequencies_;
};

}  // namespace wavebench
