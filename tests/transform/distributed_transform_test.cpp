#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>

#include "core/signal.h"
#include "cpu/cpu_engine.h"
#include "mpi/distributed_transform.h"  // The paths that users include.
#include "mpi/parallel_npy.h"
#include "tests/io/whole_npy.h"
#include "tests/mpi/job_tests.h"
#include "tests/system/scratch_folder.h"
#include "transform/run_transform.h"
#include "validate/output_check.h"

namespace wavebench::mpi {
namespace {

// Random taps, since a wavelet's tails would hide a wrong halo.
MaskBank random_bank(const std::vector<std::int64_t>& lengths, bool is_complex) {
  std::int64_t taps = 0;
  for (const std::int64_t length : lengths) taps += length;
  return {noise<double>(taps * (is_complex ? 2 : 1), 3), lengths, is_complex};
}

template <Real T>
void expect_accurate(const MaskBank& own_bank, std::int64_t samples, Schedule schedule) {
  const MaskBank bank = broadcast_bank(world(), world().is_root() ? &own_bank : nullptr);
  DistributedTransform<T> transform(world(), cpu::cpu_engine(),
                                    {bank, samples, precision_of<T>, {.threads = 1}}, {.schedule = schedule});
  for (const std::uint64_t seed : {1, 2}) {
    const std::vector<T> signal = noise<T>(samples, seed);
    // Summed over the ranks, a sample that is missed or made twice is wrong.
    std::vector<T> output(static_cast<std::size_t>(bank.size() * samples * bank.components()));
    transform.run(signal, [&](std::int64_t mask, SampleRange range, std::span<const T> values) {
      T* place = output.data() + (mask * samples + range.begin) * bank.components();
      for (const T value : values) *place++ += value;
    });
    world().allreduce(output, output, Reduce::sum);
    world().on_root([&] {
      const CheckResult result = check_output(own_bank, signal, output, {.threads = 1});
      EXPECT_TRUE(result.passed()) << describe(result);
    });
  }
}

TEST(DistributedTransform, MeetsTheAccuracyRule) {
  expect_accurate<float>(random_bank({1, 300, 2, 65, 700, 18, 4}, false), 1500, Schedule::dynamic);
  expect_accurate<double>(random_bank({40, 513, 7}, true), 1100, Schedule::round_robin);
}

// With few signals the tiles are also cut by mask and by column, and with many each holds several signals.
TEST(DistributedTransform, SharesOutABatchAndItsColumns) {
  const MaskBank bank = random_bank({40, 3, 129}, true);
  for (const auto& [signals, samples] : {std::pair{2, 4001}, {150, 50}}) {
    const BatchPlan batch{{bank, samples, Precision::f64, {.threads = 1}}, {3, OutputKind::power}, signals};
    const std::vector<double> input = noise<double>(std::int64_t{signals} * samples, 1);
    std::vector<double> output(static_cast<std::size_t>(signals * bank.size() * batch.columns()));
    DistributedTransform<double>(world(), cpu::cpu_engine(), batch.plan,
                                 {.reduction = batch.reduction, .signals = signals})
        .run(input, [&](std::int64_t row, SampleRange columns, std::span<const double> values) {
          double* place = output.data() + row * batch.columns() + columns.begin;
          for (const double value : values) *place++ += value;
        });
    world().allreduce(output, output, Reduce::sum);
    world().on_root([&] {
      const CheckResult result = check_output(
          bank, input, output, {.threads = 1, .reduction = batch.reduction, .signals = batch.signals});
      EXPECT_TRUE(result.passed()) << describe(result);
    });
  }
}

TEST(DistributedTransform, WorksWithMoreRanksThanScalesOrTiles) {
  expect_accurate<double>(random_bank({601}, false), 3001, Schedule::dynamic);
  expect_accurate<float>(random_bank({9}, true), 1, Schedule::dynamic);
}

TEST(DistributedTransform, GivesEveryRankAnOverflow) {
  DistributedTransform<float> transform(world(), cpu::cpu_engine(),
                                        {MaskBank::from_real({{1}, {1e30}}), 4, Precision::f32});
  const auto run = [&] { transform.run(std::vector{1e30F, 0.F, 0.F, 0.F}, [](auto...) {}); };
  EXPECT_TRUE(error_of<InputError>(run).starts_with("row 1 of the result overflows f32"));
}

TEST(DistributedTransform, AndItsWriterGiveTheArrayOfTheDriver) {
  const ScratchFolder folder;
  const std::vector<double> signal = noise<double>(700, 1);
  TransformRequest request{.spec = {.scales = parse_scales("2,9,4")},
                           .engine_options = {.threads = 1},
                           .paths = {folder.path("driver.npy")}};
  if (world().is_root()) request.samples = signal;
  const Plan plan = run_transform(cpu::cpu_engine(), request, {}, world()).record.plan;

  std::optional<OutputFile> file;
  world().on_root([&] { file.emplace(folder.path("own.npy")); });
  ParallelNpyWriter<double> writer(world(), file ? &*file : nullptr, 3, 700, false);
  DistributedTransform<double>(world(), cpu::cpu_engine(), plan)
      .run(signal, [&](std::int64_t mask, SampleRange range, std::span<const double> values) {
        writer.write(mask, range.begin, values);
      });
  writer.finish();
  world().on_root([&] {
    file->commit();
    EXPECT_EQ(folder.read("own.npy"), folder.read("driver.npy"));
    EXPECT_TRUE(
        check_output(plan.bank, signal, read_npy(folder.path("own.npy")).values, {.threads = 1}).passed());
  });
}

TEST(TileGrid, KeepsTilesSmallAndPlentifulAndStartsWithTheLongestMasks) {
  std::vector<std::int64_t> lengths(128, 3);
  lengths[70] = 2049;
  const Plan plan{random_bank(lengths, false), std::int64_t{1} << 33, Precision::f32};
  const TileGrid grid = TileGrid::choose(plan, 4, 1);
  EXPECT_LE(grid.most_masks() * grid.most_samples() * 4, 8 << 20);
  EXPECT_TRUE(grid[0].first_mask <= 70 && 70 < grid[0].first_mask + grid[0].masks);
  EXPECT_EQ(grid[grid.size() - 1].range.end, plan.samples);
  EXPECT_GE(TileGrid::choose({plan.bank.slice(0, 1), 100'000}, 16, 1).size(), 8 * 16);
}

TEST(TileDealer, StopsAtAnErrorAndCanDealAgain) {
  TileDealer dealer(world(), Schedule::dynamic);
  const auto fail_early = [](std::int64_t index) {
    if (index == 1) throw InputError("tile 1");
  };
  EXPECT_TRUE(error_of<InputError>([&] { dealer.deal(INT64_C(1) << 50, fail_early); }).starts_with("tile 1"));
  std::int64_t total = 0;
  dealer.deal(10, [&](std::int64_t index) { total += std::int64_t{1} << index; });
  EXPECT_EQ(world().allreduce(total, Reduce::sum), 1023);
}

TEST(TileDealer, OthersGoOnWhileTheCountersOwnerComputes) {
  if (world().size() == 1) GTEST_SKIP() << "it needs at least 2 ranks";
  // The root's one tile lasts until a file says that the last tile has begun, and it calls no MPI meanwhile.
  const std::string flag =
      testing::TempDir() + "wavebench-dealt-" + std::to_string(world().broadcast(getpid()));
  constexpr std::int64_t tiles = 20;
  TileDealer dealer(world(), Schedule::dynamic);
  dealer.deal(tiles, [&](std::int64_t index) {
    if (index == tiles - 1) std::ofstream(flag) << index;
    if (!world().is_root()) return;
    EXPECT_EQ(index, 0);
    dealer.while_serving([&] {
      for (int waited = 0; index == 0 && waited < 60'000 && !std::filesystem::exists(flag); ++waited) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    });
  });
  if (world().is_root()) std::filesystem::remove(flag);
}

}  // namespace
}  // namespace wavebench::mpi
