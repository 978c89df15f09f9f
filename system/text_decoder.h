#pragma once

#include <string>
#include <string_view>

#include "system/input_file.h"

namespace wavebench {

/// Turns a text file into UTF-8, piece by piece. It tells UTF-16 and UTF-32 by their byte order mark or by
/// their zero bytes, and passes other bytes through. Throws InputError for a file that is not text.
class TextDecoder {
 public:
  explicit TextDecoder(InputFile& file);

  /// Appends the next piece to `text`. False at the end of the file.
  bool append_to(std::string& text);

 private:
  void append_wide(std::string_view bytes, std::string& text);

  InputFile& file_;
  std::size_t unit_size_ = 1;
  bool big_endian_ = false;
  char32_t high_surrogate_ = 0;
};

/// The whole of a text file. Throws InputError if it has more than `max_size` bytes.
std::string read_text(InputFile& file, std::size_t max_size);

/// `text` if it is UTF-8; otherwise it is taken for Latin-1, as older spreadsheets write, and converted.
std::string as_utf8(std::string_view text);

/// UTF-8 `text` with its Latin-1, Greek and Cyrillic capitals made small.
std::string fold_case(std::string_view text);

}  // namespace wavebench
