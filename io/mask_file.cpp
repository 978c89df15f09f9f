#include "io/mask_file.h"

#include <algorithm>
#include <istream>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/error.h"
#include "core/scales.h"
#include "io/npy.h"
#include "system/text_decoder.h"

namespace wavebench {
namespace {

using Json = nlohmann::json;

// A tap can take eight times its text in memory. Larger banks belong in NPY.
constexpr std::size_t max_json_size = std::size_t{1} << 28;

struct Taps {
  std::vector<double> values;
  std::vector<std::int64_t> lengths;
  bool is_complex = false;
};

void check_mask_count(const InputFile& file, std::int64_t count) {
  if (count > max_scale_count)
    file.refuse("has too many masks: the limit is " + std::to_string(max_scale_count));
}

/// From Fortran order, which has every mask's first tap, then every mask's second, and so on.
std::vector<double> mask_by_mask(const std::vector<double>& stored, std::int64_t masks, std::int64_t taps) {
  const std::int64_t parts = std::ssize(stored) / (masks * taps);
  std::vector<double> values(stored.size());
  for (std::int64_t i = 0; i < masks * taps; ++i)
    std::copy_n(&stored[i * parts], parts, &values[(i % masks * taps + i / masks) * parts]);
  return values;
}

Taps npy_taps(InputFile& file) {
  const NpyHeader header = read_npy_header(file);
  const std::vector<std::int64_t>& shape = header.shape;
  if (shape.empty() || shape.size() > 2 || header.items() == 0)
    file.refuse("has the shape " + shape_text(shape) + ": a bank is a 2-D array with one mask a row");
  const std::int64_t masks = shape.size() == 2 ? shape.front() : 1;
  check_mask_count(file, masks);
  std::vector<double> values = read_npy_items(file, header, 0, 1, header.items());
  if (header.fortran_order) values = mask_by_mask(values, masks, shape.back());
  return {std::move(values), std::vector(static_cast<std::size_t>(masks), shape.back()), header.is_complex()};
}

/// A file's text, decoded only as far as it is read.
class TextBuffer : public std::streambuf {
 public:
  explicit TextBuffer(InputFile& file) : file_(file), decoder_(file) {}

 private:
  int_type underflow() override {
    piece_.clear();
    while (piece_.empty()) {
      if (!decoder_.append_to(piece_)) return traits_type::eof();
    }
    size_ += piece_.size();
    if (size_ > max_json_size)
      file_.refuse("is too large: the limit is " + std::to_string(max_json_size) + " bytes");
    setg(piece_.data(), piece_.data(), piece_.data() + piece_.size());
    return traits_type::to_int_type(piece_.front());
  }

  InputFile& file_;
  TextDecoder decoder_;
  std::string piece_;
  std::size_t size_ = 0;
};

/// Gathers taps as the parser meets them, so that a file is refused at its first fault.
class JsonTaps final : public Json::json_sax_t {
 public:
  explicit JsonTaps(const InputFile& file) : file_(file) {}

  Taps take() { return std::move(taps_); }

  bool number_integer(number_integer_t value) override { return number(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return number(static_cast<double>(value)); }
  bool number_float(number_float_t value, const string_t&) override { return number(value); }

  bool start_array(std::size_t) override {
    if (place_ == in_pair) refuse("array");
    if (place_ == in_bank) start_mask();
    if (place_ == in_mask) make_complex();
    ++place_;
    return true;
  }

  bool end_array() override {
    if (place_ == in_pair) {
      if (std::exchange(parts_, 0) != 2) refuse("array");
      ++taps_.lengths.back();
    }
    --place_;
    return true;
  }

  bool null() override { refuse("null"); }
  bool boolean(bool) override { refuse("boolean"); }
  bool string(string_t&) override { refuse("string"); }
  bool binary(binary_t&) override { refuse("binary"); }
  bool start_object(std::size_t) override { refuse("object"); }
  bool key(string_t&) override { refuse("object"); }
  bool end_object() override { refuse("object"); }

  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    std::string_view reason = error.what();
    reason.remove_prefix(reason.find("] ") + 2);  // The library's error number.
    file_.refuse("is neither NPY nor JSON: " + std::string(reason.substr(0, reason.find("; last read"))));
  }

 private:
  static constexpr int outside = 0;
  static constexpr int in_bank = 1;
  static constexpr int in_mask = 2;
  static constexpr int in_pair = 3;

  bool number(double value) {
    if (place_ == in_bank && taps_.lengths.empty()) start_array(0);  // A flat array is one mask.
    if (place_ < in_mask || (place_ == in_pair && ++parts_ > 2)) refuse("number");
    taps_.values.push_back(value);
    if (place_ == in_pair) return true;
    if (taps_.is_complex) taps_.values.push_back(0);
    ++taps_.lengths.back();
    return true;
  }

  void start_mask() {
    taps_.lengths.push_back(0);
    check_mask_count(file_, std::ssize(taps_.lengths));
  }

  /// Gives the real taps so far their imaginary parts.
  void make_complex() {
    if (std::exchange(taps_.is_complex, true)) return;
    std::vector<double> values(2 * taps_.values.size());
    for (std::size_t k = 0; k < taps_.values.size(); ++k) values[2 * k] = taps_.values[k];
    taps_.values = std::move(values);
  }

  [[noreturn]] void refuse(const std::string& type) const {
    const std::string form = ": write an array of masks, such as [[1, 2, 1], [[0, 1], [0, -1]]]";
    const std::size_t masks = taps_.lengths.size();
    if (place_ == outside) file_.refuse("holds a JSON " + type + form);
    if (place_ == in_bank) file_.refuse("has a JSON " + type + " for mask " + std::to_string(masks) + form);
    file_.refuse("has neither a number nor [re, im] for tap " + std::to_string(taps_.lengths.back()) +
                 " of mask " + std::to_string(masks - 1));
  }

  const InputFile& file_;
  Taps taps_;
  int place_ = outside;
  int parts_ = 0;  ///< Of the pair being read.
};

Taps json_taps(InputFile& file) {
  TextBuffer buffer(file);
  std::istream text(&buffer);
  JsonTaps taps(file);
  Json::sax_parse(text, &taps, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return taps.take();
}

}  // namespace

MaskBank read_mask_file(InputFile& file) {
  Taps taps = is_npy(file) ? npy_taps(file) : json_taps(file);
  try {
    return {std::move(taps.values), taps.lengths, taps.is_complex};
  } catch (const InputError& error) {
    throw InputError("in " + file.name() + ", " + error.what());
  }
}

MaskBank read_mask_file(const std::string& path) {
  InputFile file(path);
  return read_mask_file(file);
}

}  // namespace wavebench
