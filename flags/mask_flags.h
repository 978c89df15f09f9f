#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/mask_recipes.h"
#include "flags/command_line.h"

namespace wavebench {

/// The flags that choose a bank, and --oversample. Construct it before line.parse(), and ask it afterwards.
class MaskFlags {
 public:
  explicit MaskFlags(CommandLine& line, const std::string& default_scales = "1:128");
  MaskFlags(const MaskFlags&) = delete;
  MaskFlags& operator=(const MaskFlags&) = delete;

  /// Whether the user gave any of these flags.
  bool given() const { return !arguments_.empty(); }
  /// Those that the user gave, each as --name=value, to hand to another program.
  const std::vector<std::string>& arguments() const { return arguments_; }

  /// The file's masks if there is one, else the recipe's. Throws InputError for flags that do not go
  /// together.
  MaskBank bank() const;
  /// Throws as bank() does.
  const MaskSpec& spec() const;
  /// Empty unless --mask-file was given.
  const std::string& file() const { return file_; }
  std::int64_t oversample() const { return oversample_; }

 private:
  void record(CommandLine::Option& option);
  void check_file_stands_alone() const;

  MaskSpec spec_;
  std::string file_;
  std::int64_t oversample_ = 1;
  std::vector<std::string> arguments_;
};

}  // namespace wavebench
