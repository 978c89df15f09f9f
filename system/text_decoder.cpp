#include "system/text_decoder.h"

#include <bit>
#include <utility>

namespace wavebench {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t piece_size = std::size_t{1} << 16;

struct ByteOrderMark {
  std::string_view bytes;
  std::size_t unit_size;
  bool big_endian;
};

constexpr ByteOrderMark marks[] = {{"\xef\xbb\xbf", 1, false},
                                   {"\xff\xfe\0\0"sv, 4, false},
                                   {"\0\0\xfe\xff"sv, 4, true},
                                   {"\xff\xfe", 2, false},
                                   {"\xfe\xff", 2, true}};

/// Formats that people may take for a signal file, and what to do about each.
constexpr std::pair<std::string_view, const char*> other_formats[] = {
    {"PK\x03\x04", "is a zip archive, such as .xlsx or .npz: save the signal as CSV or NPY"},
    {"\xd0\xcf\x11\xe0", "is an Excel workbook: save the sheet as CSV"},
    {"\x1f\x8b", "is compressed: unpack it, or pipe it through zcat and read '-'"},
    {"OggS", "is Ogg audio: convert it to WAV or FLAC"},
    {"ID3\x03", "is MP3 audio: convert it to WAV or FLAC"},
    {"ID3\x04", "is MP3 audio: convert it to WAV or FLAC"},
    {"\x89HDF", "is an HDF5 file: save the signal as CSV or NPY"}};

void append_utf8(char32_t code, std::string& text) {
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr char32_t lead[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(lead[more] | (code >> (6 * more)));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
}

bool is_utf8(std::string_view text) {
  int expected = 0;
  for (const char c : text) {
    const int ones = std::countl_one(static_cast<unsigned char>(c));
    if ((ones == 1) != (expected > 0) || ones > 4) return false;
    expected = ones > 1 ? ones - 1 : expected - ones;
  }
  return expected == 0;
}

}  // namespace

TextDecoder::TextDecoder(InputFile& file) : file_(file) {
  const std::string_view start = file.peek(4);
  for (const auto& [signature, problem] : other_formats) {
    if (start.starts_with(signature)) file.refuse(problem);
  }
  for (const ByteOrderMark& mark : marks) {
    if (!start.starts_with(mark.bytes)) continue;
    unit_size_ = mark.unit_size;
    big_endian_ = mark.big_endian;
    file.read(mark.bytes.size());
    return;
  }
  if (start.size() == 4 && (start[0] == 0) != (start[1] == 0) && (start[0] == 0) == (start[2] == 0)) {
    unit_size_ = 2;
    big_endian_ = start[0] == 0;
  }
}

bool TextDecoder::append_to(std::string& text) {
  const std::size_t before = text.size();
  const std::string_view bytes = file_.read(piece_size);
  if (unit_size_ == 1) {
    text += bytes;
  } else {
    append_wide(bytes, text);
  }
  if (text.find('\0', before) != std::string::npos)
    file_.refuse("is not text, NPY, WAV or FLAC: it has zero bytes");
  return !bytes.empty();
}

void TextDecoder::append_wide(std::string_view bytes, std::string& text) {
  if (bytes.size() % unit_size_ != 0) file_.refuse("is truncated: it ends inside a character");
  for (std::size_t at = 0; at < bytes.size(); at += unit_size_) {
    char32_t code = 0;
    for (std::size_t i = 0; i < unit_size_; ++i) {
      code = code << 8 | static_cast<unsigned char>(bytes[at + (big_endian_ ? i : unit_size_ - 1 - i)]);
    }
    const char32_t high = std::exchange(high_surrogate_, code >> 10 == 0x36 ? code : 0);
    if ((high != 0) != (code >> 10 == 0x37) || code > 0x10ffff)
      file_.refuse("has a damaged Unicode character");
    if (high != 0) code = 0x10000 + ((high & 0x3ff) << 10) + (code & 0x3ff);
    if (high_surrogate_ == 0) append_utf8(code, text);
  }
}

std::string read_text(InputFile& file, std::size_t max_size) {
  TextDecoder decoder(file);
  std::string text;
  while (decoder.append_to(text)) {
    if (text.size() > max_size)
      file.refuse("is too large: the limit is " + std::to_string(max_size) + " bytes");
  }
  return text;
}

std::string as_utf8(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  std::string converted;
  for (const char c : text) append_utf8(static_cast<unsigned char>(c), converted);
  return converted;
}

std::string fold_case(std::string_view text) {
  std::string folded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char32_t code = static_cast<unsigned char>(text[i]);
    if (code >> 5 == 6 && i + 1 < text.size()) {
      code = (code & 0x1f) << 6 | (static_cast<unsigned char>(text[++i]) & 0x3f);
    } else if (code >= 0x80) {
      folded += text[i];
      continue;
    }
    const bool is_capital = (code >= 'A' && code <= 'Z') || (code >= 0xc0 && code <= 0xde && code != 0xd7) ||
                            (code >= 0x391 && code <= 0x3a9) || (code >= 0x410 && code <= 0x42f);
    append_utf8(is_capital ? code + 0x20 : code, folded);
  }
  return folded;
}

}  // namespace wavebench
