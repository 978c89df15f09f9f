#include "system/text_decoder.h"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <array>
#include <span>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "system/other_formats.h"

namespace wavebench {
namespace {

constexpr std::size_t piece_size = std::size_t{1} << 16;
constexpr std::size_t detection_size = 64;

/// The Unicode encoding that ICU finds in `start`. It tells code pages apart by the statistics of prose,
/// which a table of numbers lacks, so its guesses among them are not used.
std::string detected_encoding(std::span<const char> start) {
  // ICU's confidence in UTF-16 starts at 10, and grows by 10 with each Latin character.
  constexpr int doubtful = 25;
  const auto size = static_cast<std::int32_t>(start.size());
  UErrorCode status = U_ZERO_ERROR;
  if (const char* marked = ucnv_detectUnicodeSignature(start.data(), size, nullptr, &status)) return marked;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), start.data(), size, &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, static_cast<std::size_t>(count))) {
    std::string name = ucsdet_getName(match, &status);
    if (name.starts_with("UTF-16") && ucsdet_getConfidence(match, &status) > doubtful) return name;
  }
  return "UTF-8";
}

/// What ICU does with bytes that are not UTF-8. It reads Western files, and those that two programs wrote to.
void read_as_windows_1252(const void*, UConverterToUnicodeArgs* output, const char* bytes, std::int32_t size,
                          UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  const icu::UnicodeString text(bytes, size, "windows-1252");
  if (text.isBogus() != 0) return;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(output, text.getBuffer(), text.length(), 0, status);
}

}  // namespace

/// ICU's state between pieces, which may end inside a character.
class TextDecoder::Converter {
 public:
  Converter(std::string encoding, UConverterToUCallback on_invalid) : encoding_(std::move(encoding)) {
    UErrorCode status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(encoding_.c_str(), &status));
    to_.adoptInstead(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from_.getAlias(), on_invalid, nullptr, nullptr, nullptr, &status);
    if (status > U_ZERO_ERROR) {
      throw InputError("unknown encoding " + quote(encoding_) +
                       ": give --encoding a name such as utf-8, utf-16le, windows-1252 or shift_jis");
    }
  }

  /// Empty `bytes` end the text.
  void append(std::string_view bytes, std::string& text, const InputFile& file) {
    const char* source = bytes.empty() ? "" : bytes.data();
    const char* const end = source + bytes.size();
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    while (status == U_BUFFER_OVERFLOW_ERROR) {
      status = U_ZERO_ERROR;
      char* target = output_.data();
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, output_.data() + output_.size(), &source, end,
                     pivot_.data(), &pivot_source_, &pivot_target_, pivot_.data() + pivot_.size(),
                     /*reset=*/0, /*flush=*/static_cast<UBool>(bytes.empty()), &status);
      text.append(output_.data(), target);
    }
    if (status == U_TRUNCATED_CHAR_FOUND) file.refuse("is truncated: it ends inside a character");
    if (status > U_ZERO_ERROR) {
      file.refuse("has bytes that are not valid " + encoding_ +
                  ": save it as UTF-8 or, if it is a signal, name its encoding with --encoding");
    }
  }

 private:
  std::string encoding_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<char, piece_size> output_{};
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_source_ = pivot_.data();
  UChar* pivot_target_ = pivot_.data();
};

TextDecoder::TextDecoder(InputFile& file, const std::string& encoding) : file_(file) {
  refuse_other_formats(file);
  const std::string name = encoding.empty() ? detected_encoding(file.peek(detection_size)) : encoding;
  const bool may_be_western = encoding.empty() && name == "UTF-8";
  converter_ =
      std::make_unique<Converter>(name, may_be_western ? read_as_windows_1252 : UCNV_TO_U_CALLBACK_STOP);
}

TextDecoder::~TextDecoder() = default;

bool TextDecoder::append_to(std::string& text) {
  const std::size_t before = text.size();
  const std::string_view bytes = file_.read(piece_size);
  converter_->append(bytes, text, file_);
  if (std::exchange(at_start_, false) && text.compare(before, 3, "\ufeff") == 0) text.erase(before, 3);
  if (text.find('\0', before) != std::string::npos)
    file_.refuse(
        "is in a binary format that is not supported: it is not text, NPY, WAV or FLAC. Save raw samples as "
        "NPY. For "
        "UTF-16 text with no BOM, give --encoding utf-16le or utf-16be");
  return !bytes.empty();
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

std::string as_utf8(std::string_view bytes) {
  InputFile file = InputFile::from_bytes("it", std::string(bytes));
  return read_text(file, std::string::npos);
}

std::string fold_case(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* composer = icu::Normalizer2::getNFCInstance(status);
  std::string folded;
  return composer->normalize(icu::UnicodeString::fromUTF8(text).foldCase(), status).toUTF8String(folded);
}

}  // namespace wavebench
