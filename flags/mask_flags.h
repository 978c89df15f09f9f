#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/mask_recipes.h"
#include "flags/command_line.h"

namespace wavebench {

/// The flags that choose a bank, and --oversample. Construct it before line.parse(), and ask it afterwards.
class MaskFlags {
 public:
  explicit MaskFlags(CommandLine& line);
  MaskFlags(const MaskFlags&) = delete;
  MaskFlags& operator=(const MaskFlags&) = delete;

  /// Those that the user gave, but for --fs and --freqs, each as --name=value, to hand to another program.
  const std::vector<std::string>& arguments() const { return arguments_; }
  /// What gives that program the same scales as --freqs does here.
  std::vector<std::string> frequency_arguments(std::optional<double> rate_of_file) const;

  /// In hertz. Empty unless --freqs was given.
  const std::vector<double>& frequencies() const { return frequencies_; }
  /// --fs, or else the rate that the signal's file states.
  std::optional<double> sample_rate(std::optional<double> of_file) const { return rate_ ? rate_ : of_file; }
  /// Throws InputError if --freqs does not go with the other flags.
  void check_frequencies() const;

  /// The recipe, before --freqs is applied. Throws InputError for flags that do not go together.
  const MaskSpec& spec() const;
  /// The same with the scales of --freqs, if it was given.
  MaskSpec spec_at(std::optional<double> rate_of_file) const;
  /// The file's masks if there is one, else those of spec_at().
  MaskBank bank(std::optional<double> rate_of_file = std::nullopt) const;
  /// Empty unless --mask-file was given.
  const std::string& file() const { return file_; }
  std::int64_t oversample() const { return oversample_; }

 private:
  void record(CommandLine::Option& option);

  MaskSpec spec_;
  std::string file_;
  std::int64_t oversample_ = 1;
  std::vector<std::string> arguments_;
  std::optional<double> rate_;
  std::vector<double> frequencies_;
  std::string frequencies_text_;
};

}  // namespace wavebench
