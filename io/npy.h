// Reading and writing NumPy's .npy arrays.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/npy_header.h"
#include "system/output_file.h"

namespace wavebench {

/// Items first, first + stride, ... in the order stored, `count` of them, from a file that is at its data.
/// A complex item is two values, real then imaginary. Throws InputError.
std::vector<double> read_npy_items(InputFile& file, const NpyHeader& header, std::int64_t first,
                                   std::int64_t stride, std::int64_t count);

/// Writes an array piece by piece, in any order, so that it never has to fit in memory.
template <Real T>
class NpyWriter {
 public:
  /// Throws InputError if the disk cannot hold the array.
  NpyWriter(OutputFile& file, std::int64_t rows, std::int64_t columns, bool is_complex);
  /// The last axis counts the columns, and the others together the rows.
  NpyWriter(OutputFile& file, const std::vector<std::int64_t>& shape, bool is_complex);

  /// Writes from that item on. A complex item is two values.
  void write(std::int64_t row, std::int64_t column, std::span<const T> values);
  /// Call it last: until then, not even a killed process leaves an NPY file.
  void write_header();
  /// Writes the header and commits the file.
  void commit();

 private:
  OutputFile& file_;
  std::string header_;
  std::int64_t columns_;
  std::int64_t item_size_;
};

}  // namespace wavebench
