// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/precision.h"
#include "system/input_file.h"

namespace wavebench {

struct NpyHeader {
  char kind = 'f';  ///< NumPy's letter: b, i, u, f or c.
  int item_size = 8;
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::int64_t> shape{};

  bool is_complex() const { return kind == 'c'; }
  std::int64_t items() const;
};

/// Whether the file starts as an NPY file does. Consumes nothing.
bool is_npy(InputFile& file);

/// Leaves `file` at the data. Throws InputError unless the header is sound, the type numeric, and the data
/// all there (as far as can be known of a pipe).
NpyHeader read_npy_header(InputFile& file);

/// The bytes that go before a C-order array of this machine's floats.
std::string npy_header_bytes(Precision precision, bool is_complex, const std::vector<std::int64_t>& shape);

/// "(3, 4)" or "(3,)".
std::string shape_text(const std::vector<std::int64_t>& shape);

}  // namespace wavebench
