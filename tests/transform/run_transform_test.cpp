#include "transform/run_transform.h"

#include <gtest/gtest.h>

#include <cmath>
#include <new>

#include "core/signal.h"
#include "engines/engines.h"
#include "tests/cli/process.h"
#include "tests/core/refusal.h"
#include "tests/io/whole_npy.h"
#include "transform/distributed_transform.h"

namespace wavebench {
namespace {

using Values = std::vector<double>;

class RunTransform : public testing::Test {
 protected:
  const EngineInfo& direct = find_engine("direct");
  ScratchFolder folder;
  TransformRequest request{.samples = noise<double>(300, 1),
                           .spec = {.scales = parse_scales("2,5")},
                           .paths = {folder.path("out.npy"), folder.path("out.png")}};
};

TEST_F(RunTransform, WritesTheFilesOfTheCommandFromAFileOrFromMemoryAndPrintsNothing) {
  const std::string input = folder.write("in.csv", "1\n4\n-2\n8\n5\n7\n0\n3\n");
  const Arguments flags{input,     "--engine=direct",   "--masks=exact", "--wavelet=cmor1.5-1.0",
                        "--fs=10", "--freqs=2:2:1",     "--hop=3",       "--oversample=2",
                        "--out",   request.paths.array, "--png",         request.paths.picture};
  const auto take_files = [&] {
    Arguments files;
    for (const char* name : {"out.npy", "out.npy.json", "out.png"}) {
      files.push_back(folder.read(name));
      EXPECT_TRUE(std::filesystem::remove(folder.path(name))) << name;
    }
    return files;
  };
  Arguments command = flags;
  command.insert(command.begin(), "transform");
  ASSERT_EQ(run_wavebench(command).status, 0);
  const Arguments expected = take_files();

  request = {.input = input,
             .sample_rate = 10,
             .oversample = 2,
             .spec = {.recipe = Recipe::exact, .wavelet = Wavelet("cmor1.5-1.0")},
             .frequencies = {2},
             .paths = request.paths,
             .reduction = {.hop = 3},
             .arguments = flags};
  testing::internal::CaptureStderr();
  EXPECT_EQ(run_transform(direct, request).record_path, folder.path("out.npy.json"));
  EXPECT_EQ(take_files(), expected);

  std::filesystem::remove(input);
  request.samples = Values{1, 4, -2, 8, 5, 7, 0, 3};
  run_transform(direct, request);
  EXPECT_EQ(take_files(), expected);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(RunTransform, GivesWhatTheEngineDoes) {
  Values whole(600);
  direct.plan({make_bank(request.spec), 300})->run(*request.samples, whole);
  EXPECT_EQ(run_transform(direct, request).record.shape().back(), 300);
  EXPECT_EQ(read_npy(request.paths.array).values, whole);
}

TEST_F(RunTransform, TellsTheObserverOfNotesAndProgress) {
  request.samples.reset();
  request.input = folder.write("in.csv", "1\nnan\n3\n");
  request.signal_options.fill = Fill::linear;
  Arguments notes;
  Values shares;
  const TransformResult result =
      run_transform(direct, request,
                    {.note = [&](const std::string& note) { notes.push_back(note); },
                     .progress =
                         [&](std::int64_t done, std::int64_t total) {
                           shares.push_back(static_cast<double>(done) / static_cast<double>(total));
                         }});
  EXPECT_EQ(notes.size(), 1U);
  EXPECT_EQ(notes, result.record.notes);
  ASSERT_FALSE(shares.empty());
  EXPECT_EQ(shares.front(), 0);
  EXPECT_EQ(shares.back(), 1);
}

TEST_F(RunTransform, AnExceptionFromTheObserverStopsItAndKeepsItsType) {
  const auto stop = [](std::int64_t done, std::int64_t) {
    if (done > 0) throw std::bad_alloc();
  };
  EXPECT_THROW(run_transform(direct, request, {.progress = stop}), std::bad_alloc);
  EXPECT_EQ(folder.names(), Arguments{});
}

TEST_F(RunTransform, RefusesABadRequestAndLeavesNoFile) {
  using Request = TransformRequest;
  const std::pair<void (*)(Request&), const char*> cases[] = {
      {[](Request& r) { r.samples->clear(); }, "the signal is empty"},
      {[](Request& r) { r.samples->at(7) = NAN; }, "sample 7"},
      {[](Request& r) { r.signal_options.fill = Fill::zero; }, "samples in memory"},
      {[](Request& r) { r.sample_rate = NAN; }, "--fs needs"},
      {[](Request& r) { r.frequencies = {1}; }, "needs the sample rate"},
      {[](Request& r) { r.sample_rate = 1, r.frequencies = {-1}; }, "with --freqs"},
      {[](Request& r) { r.mask_file = "masks.json", r.frequencies = {1}; }, "--freqs does not apply"},
      {[](Request& r) { r.spec.scales.clear(); }, "scale"},
      {[](Request& r) { r.reduction.hop = 0; }, "--hop"},
      {[](Request& r) { r.paths = {}; }, "--out is required"},
      {[](Request& r) { r.paths.picture = r.paths.array; }, "both name"}};
  for (const auto& [spoil, cause] : cases) {
    Request bad = request;
    spoil(bad);
    EXPECT_REFUSED(run_transform(direct, bad), cause);
    EXPECT_EQ(folder.names(), Arguments{}) << cause;
  }
}

TEST_F(RunTransform, AMachineWithNoFontsStillGetsItsLabels) {
  const std::string settings = "FONTCONFIG_FILE=" + folder.write("fonts.conf", "<fontconfig/>");
  const auto picture = [&](const char* rate) {
    const Outcome outcome =
        Process({"env", settings, wavebench_path(), "transform", "-", "--scales=8", "--png=-", rate}, "1\n")
            .wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  };
  // The two differ only in the words of their axes.
  EXPECT_NE(picture("--fs=1"), picture("--hop=1"));
}

TEST(Tiles, OfAnySizeMakeTheWholeTransform) {
  const ScratchFolder folder;
  const Values signal = noise<double>(101, 1);
  for (const bool is_complex : {false, true}) {
    const Plan plan{random_bank({1, 8, 33, 250, 2}, is_complex, 2), std::ssize(signal)};
    Values whole(signal.size() * 5 * (is_complex ? 2 : 1));
    plan_engine("direct", plan)->run(signal, whole);
    for (const mpi::TileGrid& grid :
         {mpi::TileGrid(plan, 1, 1), mpi::TileGrid(plan, 1, 2), mpi::TileGrid(plan, 2, 25),
          mpi::TileGrid::of_bytes(plan, 3500), mpi::TileGrid::of_bytes(plan, 1 << 20)}) {
      OutputFile file(folder.path("out.npy"));
      NpyWriter<double> writer(file, 5, 101, is_complex);
      const auto write = [&](std::int64_t mask, SampleRange range, std::span<const double> values) {
        writer.write(mask, range.begin, values);
      };
      mpi::DistributedTransform<double>({}, find_engine("direct"), plan, {.grid = grid}).run(signal, write);
      writer.commit();
      const NpyArray array = read_npy(folder.path("out.npy"));
      EXPECT_EQ(array.shape, (std::vector<std::int64_t>{5, 101}));
      EXPECT_EQ(array.is_complex, is_complex);
      EXPECT_EQ(array.values, whole) << grid.size();
    }
  }
}

}  // namespace
}  // namespace wavebench
