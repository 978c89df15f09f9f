// Reads a signal from a file as people have it. docs/transform.md lists what is understood.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "system/input_file.h"

namespace wavebench {

/// What becomes of a missing or non-finite sample.
enum class Fill { refuse, linear, zero };

struct SignalOptions {
  std::string column{};  ///< A name, or a number from 1. Empty: the only column of values.
  Fill fill = Fill::refuse;
  std::optional<char> delimiter{};  ///< ' ' stands for any run of blanks.
  std::optional<char> decimal{};    ///< '.' or ','.
  std::optional<int> channel{};     ///< Of audio, or a row of a 2-D NPY array, from 1.
  std::string encoding{};           ///< Of text, by any name that ICU knows. Empty: detected.
  /// In place of `channel` or `column`: every channel, row of NPY, or column of values in text.
  bool all_channels = false;

  friend bool operator==(const SignalOptions&, const SignalOptions&) = default;
};

struct SignalFile {
  std::vector<double> samples;  ///< At least one, and all finite.
  /// What the user should hear of: a column chosen among several, samples filled, rows passed over.
  std::vector<std::string> notes{};
  std::optional<double> sample_rate{};  ///< In hertz, if the file states one.
  std::int64_t channels = 1;            ///< They lie end to end in `samples`, and are equally long.
};

/// From one channel or more, which are equally long.
SignalFile join_channels(std::vector<std::vector<double>> channels);

/// Text, NPY, WAV or FLAC, told by content. "-" is standard input. Throws InputError, with the line where
/// there is one.
SignalFile read_signal(const std::string& path, const SignalOptions& options = {});
SignalFile read_signal(InputFile& file, const SignalOptions& options = {});

}  // namespace wavebench
