// Reading a signal from a string.
#pragma once

#include "core/text.h"
#include "io/signal_file.h"
#include "tests/io/refusal.h"

namespace wavebench {

inline SignalFile read_bytes(const std::string& text, const SignalOptions& options = {}) {
  InputFile file = InputFile::from_bytes("f", text);
  return read_signal(file, options);
}

inline std::string notes_on(const std::string& text, const SignalOptions& options = {}) {
  return join(read_bytes(text, options).notes, "|");
}

inline std::string refusal_of(const std::string& text, const SignalOptions& options = {}) {
  return refusal([&] { read_bytes(text, options); });
}

}  // namespace wavebench
