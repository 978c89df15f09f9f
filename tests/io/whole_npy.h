// Reads a whole NPY array at once, which only tests do.
#pragma once

#include "io/npy.h"

namespace wavebench {

struct NpyArray {
  std::vector<std::int64_t> shape;
  bool is_complex = false;
  /// In the order stored. A complex item is two values, real then imaginary.
  std::vector<double> values;
};

inline NpyArray read_npy(InputFile& file, const NpyHeader& header) {
  return {header.shape, header.is_complex(), read_npy_items(file, header, 0, 1, header.items())};
}

/// The file must be in C order.
inline NpyArray read_npy(const std::string& path) {
  InputFile file(path);
  const NpyHeader header = read_npy_header(file);
  if (header.fortran_order) file.refuse("is in Fortran order");
  return read_npy(file, header);
}

}  // namespace wavebench
