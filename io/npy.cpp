#include "io/npy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>

namespace wavebench {
namespace {

constexpr std::int64_t chunk_items = std::int64_t{1} << 15;

/// IEEE 754 binary16.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 0x1f;
    const int fraction = bits & 0x3ff;
    double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 0x1f) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    return (bits >> 15) != 0 ? -size : size;
  }
};

using Decoder = double (*)(const char* bytes, bool swap);

template <class Stored>
double decode(const char* bytes, bool swap) {
  std::array<char, sizeof(Stored)> copy;
  std::memcpy(copy.data(), bytes, copy.size());
  if (swap) std::reverse(copy.begin(), copy.end());
  return static_cast<double>(std::bit_cast<Stored>(copy));
}

template <class Signed>
Decoder integer_decoder(char kind) {
  return kind == 'i' ? decode<Signed> : decode<std::make_unsigned_t<Signed>>;
}

/// For a real item, or one part of a complex one, of `size` bytes.
Decoder decoder_for(char kind, int size, const InputFile& file) {
  const bool is_float = kind == 'f' || kind == 'c';
  if (size == 1) return integer_decoder<std::int8_t>(kind);
  if (size == 2) return is_float ? decode<Half> : integer_decoder<std::int16_t>(kind);
  if (size == 4) return is_float ? decode<float> : integer_decoder<std::int32_t>(kind);
  if (size == 8) return is_float ? decode<double> : integer_decoder<std::int64_t>(kind);
  // The format does not say which long double it holds. NumPy too takes it to be this machine's.
  if (size != sizeof(long double)) file.refuse("holds another machine's long doubles: save it as float64");
  return decode<long double>;
}

}  // namespace

std::vector<double> read_npy_items(InputFile& file, const NpyHeader& header, std::int64_t first,
                                   std::int64_t stride, std::int64_t count) {
  const int parts = header.is_complex() ? 2 : 1;
  const int part_size = header.item_size / parts;
  const Decoder decoder = decoder_for(header.kind, part_size, file);
  const bool swap = header.big_endian != (std::endian::native == std::endian::big);
  const std::int64_t items = header.items();

  std::vector<double> values;
  // A pipe's header may promise anything: there, memory grows only as the data comes.
  if (file.remaining()) values.reserve(static_cast<std::size_t>(count * parts));
  std::int64_t next = first;
  for (std::int64_t begin = 0; begin < items; begin += chunk_items) {
    const std::int64_t end = std::min(begin + chunk_items, items);
    const auto size = static_cast<std::size_t>((end - begin) * header.item_size);
    const std::string_view bytes = file.read(size);
    if (bytes.size() < size)
      file.refuse("is truncated: it has less data than its shape " + shape_text(header.shape));
    for (; next < end && count > 0; next += stride, --count) {
      const char* item = bytes.data() + (next - begin) * header.item_size;
      values.push_back(decoder(item, swap));
      if (parts == 2) values.push_back(decoder(item + part_size, swap));
    }
  }
  if (!file.peek(1).empty())
    file.refuse("has more data than its shape " + shape_text(header.shape) + ": save one array a file");
  return values;
}

template <Real T>
NpyWriter<T>::NpyWriter(OutputFile& file, std::int64_t rows, std::int64_t columns, bool is_complex)
    : NpyWriter(file, {rows, columns}, is_complex) {}

template <Real T>
NpyWriter<T>::NpyWriter(OutputFile& file, const std::vector<std::int64_t>& shape, bool is_complex)
    : file_(file),
      header_(npy_header_bytes(precision_of<T>, is_complex, shape)),
      columns_(shape.back()),
      item_size_(std::int64_t{sizeof(T)} * (is_complex ? 2 : 1)) {
  file_.reserve(std::ssize(header_) + std::reduce(shape.begin(), shape.end(), item_size_, std::multiplies{}));
}

template <Real T>
void NpyWriter<T>::write(std::int64_t row, std::int64_t column, std::span<const T> values) {
  file_.write_at(std::ssize(header_) + (row * columns_ + column) * item_size_, std::as_bytes(values));
}

template <Real T>
void NpyWriter<T>::write_header() {
  file_.write_at(0, std::as_bytes(std::span(header_)));
}

template <Real T>
void NpyWriter<T>::commit() {
  write_header();
  file_.commit();
}

template class NpyWriter<float>;
template class NpyWriter<double>;

}  // namespace wavebench
