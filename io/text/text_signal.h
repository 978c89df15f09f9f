#pragma once

#include "io/signal_file.h"

namespace wavebench {

/// One column of a text table. With options.fill, missing samples come back as NaN.
SignalFile read_text_signal(InputFile& file, const SignalOptions& options);

}  // namespace wavebench
