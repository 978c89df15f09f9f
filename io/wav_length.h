// libsndfile reads a WAV file that was cut short as if it were whole, so we check its length ourselves.
#pragma once

#include "system/input_file.h"

namespace wavebench {

/// Whether the file starts as RIFF, RIFX or RF64 audio does. Consumes nothing.
bool is_wav(InputFile& file);

struct WavLength {
  /// The header leaves the number of samples open, as that of a program that writes to a pipe must.
  bool is_open = false;
  bool promises_none = false;
  /// Bytes after the promised samples that are no chunk or tag. A recorder that was cut off leaves samples
  /// there.
  std::int64_t stray_bytes = 0;
  /// Such as "64-bit integer samples", if the header states a kind that few programs write. Otherwise empty.
  std::string rare_encoding{};
};

/// Throws InputError unless the file, which has `size` bytes, holds all the samples that its header promises.
WavLength check_wav_length(InputFile& file, std::int64_t size, bool is_pipe);

}  // namespace wavebench
