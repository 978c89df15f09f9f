#include "transform/tiled_transform.h"

#include <gtest/gtest.h>

#include "core/mask_recipes.h"
#include "core/signal.h"
#include "engines/engines.h"
#include "io/npy.h"
#include "tests/system/scratch_folder.h"

namespace wavebench {
namespace {

using Values = std::vector<double>;

TEST(Npy, TilesOfAnySizeMakeTheWholeTransform) {
  const ScratchFolder folder;
  const Values signal = noise<double>(101, 1);
  for (const bool is_complex : {false, true}) {
    const Plan plan{random_bank({1, 8, 33, 250, 2}, is_complex, 2), std::ssize(signal)};
    Values whole(signal.size() * 5 * (is_complex ? 2 : 1));
    plan_engine("direct", plan)->run(signal, whole);
    for (const std::int64_t tile_bytes : {16, 400, 3500, 1 << 20}) {
      OutputFile file(folder.path("out.npy"));
      NpyWriter<double> writer(file, 5, 101, is_complex);
      const auto write = [&](std::int64_t mask, SampleRange range, std::span<const double> values) {
        writer.write(mask, range.begin, values);
      };
      transform_in_tiles<double>(find_engine("direct"), plan, signal, write, tile_bytes);
      writer.commit();
      const NpyArray array = read_npy(folder.path("out.npy"));
      EXPECT_EQ(array.shape, (std::vector<std::int64_t>{5, 101}));
      EXPECT_EQ(array.is_complex, is_complex);
      EXPECT_EQ(array.values, whole) << tile_bytes;
    }
  }
}

}  // namespace
}  // namespace wavebench
