#include "io/npy_header.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <functional>
#include <numeric>

#include "core/text.h"
#include "core/wording.h"

namespace wavebench {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr bool native_is_big = std::endian::native == std::endian::big;
// A numeric array's header takes a few hundred bytes at most.
constexpr std::size_t max_header_size = 65535;
// Keeps every count of bytes well inside 64 bits.
constexpr std::int64_t max_items = std::int64_t{1} << 48;

/// Reads the Python dictionary that describes the array.
class DictionaryParser {
 public:
  DictionaryParser(std::string_view text, const InputFile& file) : text_(text), file_(file) {}

  NpyHeader parse() {
    std::vector<std::string_view> keys;
    expect("{");
    while (!accept("}")) {
      const std::string_view key = string();
      if (std::find(keys.begin(), keys.end(), key) != keys.end()) damaged();
      keys.push_back(key);
      expect(":");
      read_value(key);
      if (!accept(",") && !text_.starts_with('}')) damaged();
    }
    if (keys.size() != 3) damaged();
    return header_;
  }

 private:
  void read_value(std::string_view key) {
    if (key == "descr") {
      read_type();
    } else if (key == "shape") {
      read_shape();
    } else if (key == "fortran_order") {
      header_.fortran_order = accept("True");
      if (!header_.fortran_order) expect("False");
    } else {
      damaged();
    }
  }

  void read_type() {
    if (accept("[")) file_.refuse("holds records: save one numeric field of it instead");
    const std::string_view type = string();
    std::string_view code = type;
    header_.big_endian = code.starts_with('>') || (native_is_big && !code.starts_with('<'));
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    constexpr std::string_view known[] = {"b1", "i1", "i2", "i4", "i8",  "u1", "u2",  "u4",
                                          "u8", "f2", "f4", "f8", "f16", "c8", "c16", "c32"};
    if (std::find(std::begin(known), std::end(known), code) == std::end(known)) {
      file_.refuse("holds the type " + quote(type) + ", which is not a number: save integers or floats");
    }
    header_.kind = code[0];
    std::from_chars(code.data() + 1, code.data() + code.size(), header_.item_size);
  }

  void read_shape() {
    expect("(");
    std::int64_t bound = 1;
    while (!accept(")")) {
      std::int64_t size = 0;
      const auto [end, error] = std::from_chars(text_.data(), text_.data() + text_.size(), size);
      if (error != std::errc{} || size < 0 || size > max_items / bound) {
        file_.refuse("has an impossible shape in its NPY header");
      }
      bound *= std::max<std::int64_t>(size, 1);
      header_.shape.push_back(size);
      text_.remove_prefix(static_cast<std::size_t>(end - text_.data()));
      accept("L");  // Python 2's long integers.
      if (!accept(",") && !text_.starts_with(')')) damaged();
    }
  }

  std::string_view string() {
    const bool is_double = accept("\"");
    if (!is_double) expect("'");
    const auto end = text_.find(is_double ? '"' : '\'');
    if (end == std::string_view::npos) damaged();
    const std::string_view value = text_.substr(0, end);
    text_.remove_prefix(end + 1);
    return value;
  }

  bool accept(std::string_view token) {
    text_ = trim(text_);
    if (!text_.starts_with(token)) return false;
    text_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) damaged();
  }

  [[noreturn]] void damaged() const {
    file_.refuse("has a damaged NPY header: save it again with numpy.save");
  }

  std::string_view text_;
  const InputFile& file_;
  NpyHeader header_;
};

std::string_view read_exactly(InputFile& file, std::size_t count) {
  const std::string_view bytes = file.read(count);
  if (bytes.size() < count) file.refuse("is truncated: it ends inside its NPY header");
  return bytes;
}

}  // namespace

std::int64_t NpyHeader::items() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

bool is_npy(InputFile& file) { return file.peek(magic.size()) == magic; }

NpyHeader read_npy_header(InputFile& file) {
  if (!is_npy(file)) file.refuse("is not an NPY file");
  const int version = static_cast<unsigned char>(read_exactly(file, magic.size() + 2)[magic.size()]);
  if (version < 1 || version > 3) {
    file.refuse("is NPY version " + std::to_string(version) + ": versions 1 to 3 can be read");
  }
  std::size_t size = 0;
  const std::string_view digits = read_exactly(file, version == 1 ? 2 : 4);
  for (std::size_t i = digits.size(); i-- > 0;) size = size * 256 + static_cast<unsigned char>(digits[i]);
  if (size > max_header_size)
    file.refuse("has an impossible NPY header of " + std::to_string(size) + " bytes");

  NpyHeader header = DictionaryParser(read_exactly(file, size), file).parse();
  const std::int64_t needed = header.items() * header.item_size;
  if (const auto left = file.remaining(); left && *left < needed) {
    file.refuse("is truncated: its shape " + shape_text(header.shape) + " needs " + std::to_string(needed) +
                " bytes of data, and it has " + std::to_string(*left));
  }
  return header;
}

std::string npy_header_bytes(Precision precision, bool is_complex, const std::vector<std::int64_t>& shape) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t preamble = magic.size() + 4;
  const int item_size = (precision == Precision::f32 ? 4 : 8) * (is_complex ? 2 : 1);
  std::string text = std::string("{'descr': '") + (native_is_big ? '>' : '<') + (is_complex ? 'c' : 'f') +
                     std::to_string(item_size) + "', 'fortran_order': False, 'shape': " + shape_text(shape) +
                     ", }";
  text.append(alignment - 1 - (preamble + text.size()) % alignment, ' ');
  text += '\n';
  const std::string version_and_size{1, 0, static_cast<char>(text.size() % 256),
                                     static_cast<char>(text.size() / 256)};
  return std::string(magic) + version_and_size + text;
}

std::string shape_text(const std::vector<std::int64_t>& shape) {
  const auto sizes = texts_of(shape, [](std::int64_t size) { return std::to_string(size); });
  return "(" + join(sizes, ", ") + (shape.size() == 1 ? ",)" : ")");
}

}  // namespace wavebench
