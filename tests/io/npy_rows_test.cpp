#include "io/npy_rows.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <numeric>

#include "system/output_file.h"

namespace wavebench {
namespace {

TEST(NpyRows, FortranOrderIsReadABandAtATime) {
  constexpr std::int64_t rows = 5;
  constexpr std::int64_t columns = 7001;
  std::string bytes = npy_header_bytes(Precision::f64, false, {rows, columns});
  bytes.replace(bytes.find("False"), 5, "True ");
  std::vector<double> stored(rows * columns);
  std::iota(stored.begin(), stored.end(), 0);
  bytes.append(reinterpret_cast<const char*>(stored.data()), stored.size() * sizeof(double));
  const std::string path = testing::TempDir() + "npy_rows_" + std::to_string(getpid()) + ".npy";
  write_file(path, bytes);

  NpyRows file(path, 2 * columns * std::int64_t{sizeof(double)});
  std::filesystem::remove(path);
  for (const int row : {0, 1, 2, 4, 3, 0}) {
    EXPECT_EQ(file.read(row, 0, 2), (std::vector{row + 0.0, row + 5.0}));
    EXPECT_EQ(file.read(row, 7000, 1), std::vector{row + 35000.0});
  }
}

}  // namespace
}  // namespace wavebench
