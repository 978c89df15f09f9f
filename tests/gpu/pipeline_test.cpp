// How a run is cut into chunks, and how their output reaches the caller.
#include "gpu/pipeline.h"

#include "tests/core/refusal.h"
#include "tests/gpu/on_each_device.h"
#include "tests/gpu/spaced_run.h"

namespace wavebench::gpu {
namespace {

class Pipelines : public OnEachDevice {
 protected:
  /// Of a pipeline for masks that all have this length.
  std::int64_t chunks(std::int64_t masks, std::int64_t length, std::int64_t samples,
                      const PipelineOptions& options = {}) const {
    const DeviceBank<float> bank(runtime, std::vector(masks, length), false, BankLayout::packed);
    return divide_up(samples, Pipeline<float>("gpu-tiered", bank, samples, options).chunk_samples());
  }
};

TEST_P(Pipelines, CutOnlyARunThatRepaysIt) {
  constexpr std::int64_t samples = 1 << 20;
  EXPECT_EQ(chunks(128, 2049, samples), 8);  // As `morlet`.
  EXPECT_EQ(chunks(16, 257, samples), 4);    // As `short`: 64 MiB of output.
  EXPECT_EQ(chunks(32, 32769, samples), 3);  // As `long`: the halo counts.
  EXPECT_EQ(chunks(32, 513, 1024), 1);       // As `tiny`.
  EXPECT_EQ(chunks(7, 3, samples), 1);
  EXPECT_EQ(chunks(8, 3, samples), 2);
  EXPECT_EQ(chunks(8, 3, samples + 1), 2);
  EXPECT_EQ(chunks(8, 3, samples, {.overlap_chunks = 1}), 1);
  EXPECT_EQ(chunks(8, 3, samples, {.overlap_chunks = 20, .least_chunk_bytes = 1}), 20);
  EXPECT_EQ(chunks(8, 3, samples, {.chunk_samples = 1 << 16}), 16);
  EXPECT_REFUSED(chunks(8, 3, samples, {.overlap_chunks = 0}), "above zero");
  EXPECT_REFUSED(chunks(8, 3, samples, {.least_chunk_bytes = 0}), "above zero");
}

TEST(PipelineSettings, ReachTheCut) {
  const PipelineOptions options = pipeline_options(
      complete_settings("any", pipeline_settings(), {{"overlap-chunks", 3}, {"least-chunk-kib", 5}}));
  EXPECT_EQ(options.overlap_chunks, 3);
  EXPECT_EQ(options.least_chunk_bytes, 5120);
}

TEST_P(Pipelines, StageNothingForAPinnedOutput) {
  for (const bool is_complex : {false, true}) {
    SpacedRun run(runtime, is_complex);
    const PinnedBuffer<float> pinned(runtime, run.extent() + 1);
    std::vector<float> ordinary(run.extent());
    // Twice, since a run inherits the last one's buffers and events.
    for (int repeat = 0; repeat < 2; ++repeat) {
      const PipelineCounts straight = run.into(pinned.data() + 1);
      EXPECT_EQ(straight.chunks, 5);
      EXPECT_EQ(straight.staged_bytes, 0);
      const PipelineCounts staged = run.into(ordinary.data());
      EXPECT_EQ(staged.chunks, 5);
      EXPECT_GE(staged.staged_bytes, run.output_bytes());
      EXPECT_LT(staged.staged_bytes, run.output_bytes() * 1.01);
    }
  }
}

TEST_P(Pipelines, TakeALongerSignalThanWasPlanned) {
  SpacedRun run(runtime, false, 1000, {});
  const PinnedBuffer<float> pinned(runtime, run.extent());
  std::vector<float> ordinary(run.extent());
  EXPECT_EQ(run.into(pinned.data()).chunks, 6);
  EXPECT_EQ(run.into(ordinary.data()).chunks, 6);
}

TEST_P(Pipelines, KnowPinnedMemoryByItsWholeExtent) {
  constexpr std::int64_t bytes = 4 << 20;
  const PinnedBuffer<char> pinned(runtime, bytes);
  const std::vector<char> ordinary(100);
  EXPECT_TRUE(runtime->is_pinned(pinned.data(), bytes));
  EXPECT_TRUE(runtime->is_pinned(pinned.data() + bytes - 1, 1));
  EXPECT_FALSE(runtime->is_pinned(pinned.data(), 2 * bytes));
  if (!runtime->properties().is_host) {
    EXPECT_TRUE(open_runtime()->is_pinned(pinned.data(), bytes)) << "an engine opens a runtime of its own";
  }
  EXPECT_FALSE(runtime->is_pinned(ordinary.data(), 100));
  EXPECT_FALSE(runtime->is_pinned(DeviceBuffer<char>(runtime, 100).data(), 100));
}

WAVEBENCH_ON_EACH_DEVICE(Pipelines);

}  // namespace
}  // namespace wavebench::gpu
