// Reads a signal from a file as people have it. docs/input-files.md lists what is understood.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "system/input_file.h"

namespace wavebench {

/// What becomes of a missing or non-finite sample.
enum class Fill { refuse, linear, zero };

/// Stands for any run of blanks.
inline constexpr char blank_delimiter = ' ';
/// For a file of one column. No row holds this character.
inline constexpr char no_delimiter = '\n';

struct SignalOptions {
  /// A name, or a number from 1, or with `iq` two and a comma between. Empty: the only column of values.
  std::string column{};
  Fill fill = Fill::refuse;
  std::optional<char> delimiter{};
  std::optional<char> decimal{};  ///< '.' or ','.
  std::optional<int> channel{};   ///< Of audio, or a row of a 2-D NPY array, from 1.
  std::string encoding{};         ///< Of text, by any name that ICU knows. Empty: detected.
  /// In place of `channel` or `column`: every channel, row of NPY, or column of values in text.
  bool all_channels = false;
  std::vector<std::string> missing{};  ///< Numbers or words that mark a missing sample.
  std::string time_column{};  ///< Names or numbers with commas between, in place of the time that is found.
  bool keep_order = false;    ///< Whether rows stay as they are, whatever their times.
  bool iq = false;            ///< Whether two channels are the parts of one complex signal.

  friend bool operator==(const SignalOptions&, const SignalOptions&) = default;
};

/// What a file's times say of its samples, if they are evenly spaced and in a known unit.
struct SampleTimes {
  double step;                         ///< In seconds.
  std::string first;                   ///< As it is written.
  std::optional<double> first_year{};  ///< The same as a year with a fraction, if it is a date.
};

struct SignalFile {
  std::vector<double> samples;  ///< At least one, and all finite.
  /// What the user should hear of: a column chosen among several, samples filled, rows passed over.
  std::vector<std::string> notes{};
  std::optional<double> sample_rate{};  ///< In hertz, if the file states one.
  std::int64_t channels = 1;            ///< They lie end to end in `samples`, and are equally long.
  bool is_complex = false;  ///< Then each channel has its real parts, and then its imaginary ones.
  std::optional<SampleTimes> times{};

  int parts() const { return is_complex ? 2 : 1; }
  /// Of each channel.
  std::int64_t length() const { return std::ssize(samples) / channels / parts(); }
};

/// From one channel or more, which are equally long.
SignalFile join_channels(std::vector<std::vector<double>> channels);

/// Text, NPY, WAV or FLAC, told by content. "-" is standard input. Throws InputError, with the line where
/// there is one.
SignalFile read_signal(const std::string& path, const SignalOptions& options = {});
SignalFile read_signal(InputFile& file, const SignalOptions& options = {});

}  // namespace wavebench
