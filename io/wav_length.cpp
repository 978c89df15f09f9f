#include "io/wav_length.h"

#include <algorithm>
#include <utility>

namespace wavebench {
namespace {

constexpr std::uint64_t all_ones = 0xffffffff;
// Writers that cannot go back to the header put about 2 GiB or 4 GiB there.
constexpr std::uint64_t least_placeholder = 0x7fff0000;
// Real files have a handful. Without a limit, a long run of zeros would be walked 8 bytes at a time.
constexpr int most_chunks = 10000;

class Chunks {
 public:
  explicit Chunks(InputFile& file) : file_(file), big_endian_(id(0) == "RIFX") {}

  std::string id(std::int64_t offset) const {
    std::string bytes(4, '\0');
    if (file_.read_at(offset, bytes) < bytes.size())
      file_.refuse("is truncated or damaged: it ends before its samples start");
    return bytes;
  }

  std::uint64_t number(std::int64_t offset) const {
    const std::string bytes = id(offset);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < 4; ++i)
      value = value << 8 | static_cast<unsigned char>(bytes[big_endian_ ? i : 3 - i]);
    return value;
  }

  /// The first or the second of the two 16-bit numbers there.
  std::uint64_t half(std::int64_t offset, bool is_first) const {
    return number(offset) >> (is_first == big_endian_ ? 16 : 0) & 0xffff;
  }

  /// Whether a chunk or a tag starts there, or too little is left for one.
  bool has_no_samples_from(std::int64_t offset, std::int64_t size) const {
    if (size - offset < 8) return true;
    const std::string name = id(offset);
    if (name.starts_with("ID3") || name.starts_with("TAG")) return true;
    return std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; }) &&
           std::cmp_less_equal(number(offset + 4), size - offset - 8);
  }

 private:
  InputFile& file_;
  bool big_endian_;
};

/// From the format chunk whose fields start there.
std::string rare_encoding(const Chunks& chunks, std::int64_t offset) {
  constexpr std::uint64_t integer = 1;
  constexpr std::uint64_t floating = 3;
  constexpr std::uint64_t extensible = 0xfffe;
  const std::uint64_t tag = chunks.half(chunks.half(offset, true) == extensible ? offset + 24 : offset, true);
  const std::uint64_t bits = chunks.half(offset + 12, false);
  if (tag != integer && tag != floating) return "the codec of format tag " + std::to_string(tag);
  if (bits == 0 || (tag == integer ? bits <= 32 : bits == 32 || bits == 64)) return "";
  return std::to_string(bits) + (tag == integer ? "-bit integer samples" : "-bit floating-point samples");
}

}  // namespace

bool is_wav(InputFile& file) {
  const std::string_view start = file.peek(12);
  return start.size() == 12 && start.ends_with("WAVE") &&
         (start.starts_with("RIFF") || start.starts_with("RIFX") || start.starts_with("RF64"));
}

WavLength check_wav_length(InputFile& file, std::int64_t size, bool is_pipe) {
  const Chunks chunks(file);
  std::optional<std::uint64_t> long_length;
  std::string encoding;
  std::int64_t offset = 12;
  for (int count = 0; chunks.id(offset) != "data"; ++count) {
    if (count == most_chunks) file.refuse("has an impossible WAV header: it never comes to the samples");
    if (chunks.id(offset) == "fmt ") encoding = rare_encoding(chunks, offset + 8);
    if (chunks.id(offset) == "ds64")
      long_length = chunks.number(offset + 20) << 32 | chunks.number(offset + 16);
    const auto length = static_cast<std::int64_t>(chunks.number(offset + 4));
    offset += 8 + length + length % 2;
  }
  const std::uint64_t short_length = chunks.number(offset + 4);
  const std::uint64_t promised = long_length.value_or(short_length);
  const auto present = static_cast<std::uint64_t>(size - offset - 8);
  if (promised <= present) {
    const std::int64_t end = offset + 8 + static_cast<std::int64_t>(promised);
    // Not every writer pads a chunk to an even length.
    const bool is_whole =
        chunks.has_no_samples_from(end, size) || chunks.has_no_samples_from(end + end % 2, size);
    return {
        .promises_none = promised == 0, .stray_bytes = is_whole ? 0 : size - end, .rare_encoding = encoding};
  }
  const bool is_open = is_pipe ? promised >= least_placeholder : (promised & chunks.number(4)) == all_ones;
  if (is_open && !long_length) return {.is_open = true, .rare_encoding = encoding};
  file.refuse("is truncated: its header promises " + std::to_string(promised) +
              " bytes of samples, and it has " + std::to_string(present));
}

}  // namespace wavebench
