// Turns the bytes of a text file into UTF-8. ICU recognises the encoding and converts it.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "system/input_file.h"

namespace wavebench {

/// Decodes piece by piece, so that a file of any size streams through. Throws InputError for an unknown
/// encoding, for bytes that are not valid in the encoding, and for a file that is not text.
class TextDecoder {
 public:
  /// `encoding` is any name that ICU knows. Without one, the text is UTF-8, UTF-16, UTF-32 or Windows-1252.
  explicit TextDecoder(InputFile& file, const std::string& encoding = "");
  ~TextDecoder();

  /// Appends the next piece to `text`. False at the end of the file.
  bool append_to(std::string& text);

 private:
  class Converter;

  InputFile& file_;
  std::unique_ptr<Converter> converter_;
  bool at_start_ = true;
};

/// The whole of a text file. Throws InputError if it has more than `max_size` bytes.
std::string read_text(InputFile& file, std::size_t max_size);

/// The same for bytes in memory. Messages call them "it".
std::string as_utf8(std::string_view bytes);

/// UTF-8 `text` in a form that is the same for capital and small letters, and however accents are stored.
std::string fold_case(std::string_view text);

}  // namespace wavebench
