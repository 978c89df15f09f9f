#include <gtest/gtest.h>

#include <map>
#include <set>

#include "gpu/cuda/cuda_build.h"
#include "gpu/device_buffer.h"
#include "gpu/kernels/kernel_list.h"
#include "gpu/kernels/peak.h"
#include "tests/gpu/on_each_device.h"

namespace wavebench::gpu {
namespace {

TEST(KernelResources, EveryKernelIsRecordedAndNoneSpills) {
  if (cuda::toolkit_version().empty()) GTEST_SKIP() << "this build has no CUDA";
  std::set<std::string> kernels;
  for (const KernelCode& kernel : all_kernels<HostBuild>()) kernels.insert(kernel.name);

  std::map<int, std::set<std::string>> recorded;
  for (const cuda::KernelResources& record : cuda::kernel_resources()) {
    SCOPED_TRACE(record.kernel + " for sm_" + std::to_string(record.architecture));
    recorded[record.architecture].insert(record.kernel);
    EXPECT_GT(record.registers, 0);
    EXPECT_EQ(record.spill_bytes, 0);
    EXPECT_EQ(record.shared_bytes, 0) << "the host layer checks only dynamic shared memory";
    // A stack means that an array has left the registers. CUDA's own sin and cos need one.
    if (!record.kernel.starts_with("masks_p")) {
      EXPECT_EQ(record.stack_bytes, 0);
    }
  }
  ASSERT_FALSE(recorded.empty());
  for (const auto& [architecture, names] : recorded) EXPECT_EQ(names, kernels) << "sm_" << architecture;
}

class NotedKernels : public OnEachDevice {};

TEST_P(NotedKernels, EachIsKeptOnceWithItsMostSharedMemory) {
  const DeviceBuffer<float> totals(runtime, peak_threads);
  for (const int shared_bytes : {16, 64, 32}) {
    stream->launch({1, peak_threads, shared_bytes}, PeakArguments<float>{totals.span(), 1, 1, 1});
  }
  const int entry = 0;
  EXPECT_FALSE(stream->has_noted(&entry));
  stream->note_kernel(&entry, {.name = "mine", .registers = 40, .dynamic_shared_bytes = 8});
  EXPECT_TRUE(stream->has_noted(&entry, 8));
  EXPECT_FALSE(stream->has_noted(&entry, 9));

  const std::vector<KernelUse>& noted = stream->noted_kernels();
  ASSERT_EQ(noted.size(), 2);
  EXPECT_EQ(noted[0].name, "peak_f32");
  EXPECT_EQ(noted[0].registers > 0, !runtime->properties().is_host);
  EXPECT_EQ(noted[0].architecture, runtime->properties().code_architecture);
  EXPECT_EQ(noted[1].registers, 40);
  EXPECT_EQ(stream->most_shared_bytes(), 64);
}

WAVEBENCH_ON_EACH_DEVICE(NotedKernels);

}  // namespace
}  // namespace wavebench::gpu
