#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "io/npy_header.h"
#include "system/input_file.h"

namespace wavebench {

/// Reads pieces of the rows of an NPY array, so that it never has to fit in memory, unless it comes through a
/// pipe. The last axis counts the columns, and of up to two others the later varies faster. Every failure is
/// an InputError.
class NpyRows {
 public:
  /// Rows in Fortran order are gathered a band at a time, each in one pass over the file.
  static constexpr std::int64_t default_band_bytes = std::int64_t{1} << 27;

  explicit NpyRows(const std::string& path, std::int64_t band_bytes = default_band_bytes);

  const InputFile& file() const { return file_; }
  const NpyHeader& header() const { return header_; }
  /// Whether rows may be read in any order at no extra cost. Otherwise read them in turn.
  bool has_contiguous_rows() const { return !header_.fortran_order || rows_ == 1; }

  /// `count` items of a row, from item `first` on. A complex item is two values. Threads may share it.
  std::vector<double> read(std::int64_t row, std::int64_t first, std::int64_t count);

 private:
  std::string stored_items(std::int64_t first, std::int64_t count) const;
  std::string gathered_items(std::int64_t row, std::int64_t first, std::int64_t count);
  void gather_band(std::int64_t first_row);

  InputFile file_;
  NpyHeader header_;
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t band_rows_;
  std::mutex band_mutex_;
  std::int64_t band_start_ = -1;
  std::string band_;
};

}  // namespace wavebench
