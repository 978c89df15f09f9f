// When a pipeline queues each chunk's kernels. The host layer runs only what is waited for, so the output
// that has arrived by then shows what the pipeline waited for. This is a program of its own, since it adds an
// engine.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "gpu/device_registry.h"
#include "gpu/pipeline.h"

namespace wavebench::gpu {
namespace {

using testing::ElementsAre;

std::function<void()> on_launch;

/// Writes zeros.
template <Real T>
class WatchedFilter : public DeviceFilter<T> {
 public:
  explicit WatchedFilter(const DeviceBank<T>& bank) : DeviceFilter<T>(bank) {}

 private:
  void launch(const SignalWindow<T>& /*signal*/, const OutputRows<T>& output, Stream& stream) override {
    on_launch();
    stream.fill(output.values.data, 0, output.count * std::int64_t{sizeof(T)});
  }
};

const bool registered =
    register_device_engine({.name = "watched", .plan = []<Real T>(const DevicePlan<T>& plan) {
                              return std::make_unique<WatchedFilter<T>>(plan.bank);
                            }});

/// One row, cut into four chunks of 64 samples, each of which is staged in two pieces.
class PipelineOrder : public testing::Test {
 protected:
  static constexpr std::int64_t samples = 256;

  /// The samples that had arrived when each chunk's kernels were queued.
  std::vector<std::int64_t> run(float* memory, std::size_t failing_chunk = 4) {
    const std::span output(memory, samples);
    std::ranges::fill(output, 1.0F);
    std::vector<std::int64_t> arrived;
    on_launch = [&] {
      if (arrived.size() == failing_chunk) throw Error("planted");
      arrived.push_back(std::ranges::count(output, 0.0F));
    };
    pipeline.run(std::vector<float>(samples), {0, samples}, output, samples);
    EXPECT_EQ(std::ranges::count(output, 0.0F), samples);
    return arrived;
  }

  std::shared_ptr<Runtime> runtime = open_runtime({.device = Device::host});
  Pipeline<float> pipeline{
      "watched",
      DeviceBank<float>(runtime, {1}, false, BankLayout::packed),
      samples,
      {.staging_bytes = 32 * sizeof(float), .overlap_chunks = 4, .least_chunk_bytes = 1}};
  PinnedBuffer<float> pinned{runtime, samples};
  std::vector<float> ordinary = std::vector<float>(samples);
};

TEST_F(PipelineOrder, KernelsAreQueuedBeforeEarlierDownloadsAreWaitedFor) {
  EXPECT_THAT(run(pinned.data()), ElementsAre(0, 0, 0, 0));
  // The last piece of the chunk before the last is still on its way.
  EXPECT_THAT(run(ordinary.data()), ElementsAre(0, 0, 32, 96));
}

TEST_F(PipelineOrder, NothingReachesTheOutputOfARunThatFailed) {
  for (float* output : {pinned.data(), ordinary.data()}) {
    EXPECT_THROW(run(output, 2), Error);
    std::fill_n(output, samples, 1.0F);
    run(std::vector<float>(samples).data());
    EXPECT_EQ(std::count(output, output + samples, 1.0F), samples);
  }
}

}  // namespace
}  // namespace wavebench::gpu
