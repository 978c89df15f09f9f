#include "io/npy_rows.h"

#include <algorithm>

#include "io/npy.h"

namespace wavebench {

NpyRows::NpyRows(const std::string& path, std::int64_t band_bytes)
    : file_(path),
      header_(read_npy_header(file_)),
      rows_(header_.shape.size() > 1 ? header_.items() / std::max<std::int64_t>(header_.shape.back(), 1) : 1),
      columns_(rows_ > 0 ? header_.items() / rows_ : 0),
      band_rows_(
          std::max<std::int64_t>(1, band_bytes / header_.item_size / std::max<std::int64_t>(1, columns_))) {
  const std::int64_t size = file_.allow_read_at();
  const std::int64_t promised = header_.items() * header_.item_size;
  const std::string shape = shape_text(header_.shape);
  if (size < promised) file_.refuse("is truncated: it has less data than its shape " + shape);
  if (size > promised) file_.refuse("has more data than its shape " + shape + ": save one array a file");
}

std::string NpyRows::stored_items(std::int64_t first, std::int64_t count) const {
  std::string bytes(static_cast<std::size_t>(count * header_.item_size), '\0');
  if (file_.read_at(first * header_.item_size, bytes) < bytes.size())
    file_.refuse("shrank while it was read");
  return bytes;
}

void NpyRows::gather_band(std::int64_t first_row) {
  constexpr std::int64_t piece_items = std::int64_t{1} << 15;  // Stays in the cache while it is scattered.
  const std::int64_t rows = std::min(band_rows_, rows_ - first_row);
  const std::int64_t size = header_.item_size;
  const std::int64_t step = std::max<std::int64_t>(1, piece_items / rows_);
  band_start_ = -1;
  band_.resize(static_cast<std::size_t>(rows * columns_ * size));
  for (std::int64_t column = 0; column < columns_; column += step) {
    const std::int64_t count = std::min(step, columns_ - column);
    const std::string piece = stored_items(column * rows_, count * rows_);
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t i = 0; i < count; ++i) {
        std::copy_n(&piece[(i * rows_ + first_row + row) * size], size,
                    &band_[(row * columns_ + column + i) * size]);
      }
    }
  }
  band_start_ = first_row;
}

std::string NpyRows::gathered_items(std::int64_t row, std::int64_t first, std::int64_t count) {
  // In Fortran order, the first axis varies fastest.
  if (header_.shape.size() == 3) row = row % header_.shape[1] * header_.shape[0] + row / header_.shape[1];
  const std::scoped_lock lock(band_mutex_);
  if (const std::int64_t start = row - row % band_rows_; start != band_start_) gather_band(start);
  return band_.substr(((row - band_start_) * columns_ + first) * header_.item_size,
                      count * header_.item_size);
}

std::vector<double> NpyRows::read(std::int64_t row, std::int64_t first, std::int64_t count) {
  InputFile piece =
      InputFile::from_bytes(file_.name(), has_contiguous_rows() ? stored_items(row * columns_ + first, count)
                                                                : gathered_items(row, first, count));
  NpyHeader header = header_;
  header.shape = {count};
  return read_npy_items(piece, header, 0, 1, count);
}

}  // namespace wavebench
