#pragma once

#include "io/signal_file.h"

namespace wavebench {

/// Whether the file starts as WAV or FLAC does. Consumes nothing.
bool is_audio(InputFile& file);

/// One channel, with integers scaled so that full scale is 1. `channel` counts from 1; a mono file needs
/// none.
SignalFile read_audio_signal(InputFile& file, const SignalOptions& options);

}  // namespace wavebench
