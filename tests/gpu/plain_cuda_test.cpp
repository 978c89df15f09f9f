// CUDA's own features on the host layer. The sound probes run on a GPU too, which checks the expectations.
#include <gmock/gmock.h>

#include "core/error.h"
#include "gpu/host/host_runtime.h"
#include "tests/gpu/on_each_device.h"
#include "tests/gpu/styles/probes.h"

std::map<std::string, Probe>& probes_for(wavebench::Device device) {
  static std::map<wavebench::Device, std::map<std::string, Probe>> probes;
  return probes[device];
}

namespace wavebench::gpu {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::ThrowsMessage;

class PlainCuda : public OnEachDevice {
 protected:
  std::vector<double> probe(const std::string& name) {
    stream->native();  // Makes the device current.
    return probes_for(GetParam() == "host" ? Device::host : Device::gpu).at(name)();
  }
};

TEST_P(PlainCuda, HasThreeDimensions) { EXPECT_THAT(probe("places"), ElementsAre(720, 2, 3, 4, 5, 3, 2)); }

TEST_P(PlainCuda, Shuffles) {
  EXPECT_THAT(probe("shuffles"), ElementsAre(103, 127, 123, 125, 131, 125, 125, 129, 109, 125));
}

TEST_P(PlainCuda, Votes) { EXPECT_THAT(probe("votes"), ElementsAre(0xaaaaaaaa, 1, 0, 0xf0, 15, 1, 5, 0, 1)); }
TEST_P(PlainCuda, HasCooperativeGroups) { EXPECT_THAT(probe("groups"), ElementsAre(28, 348, 28)); }
TEST_P(PlainCuda, HasAtomics) { EXPECT_THAT(probe("atomics"), ElementsAre(3 * 780, 3, 39, 15, 40 % 7)); }
TEST_P(PlainCuda, LetsAFenceOrderBlocks) { EXPECT_THAT(probe("last block"), ElementsAre(6, 1, 2, 3)); }

TEST_P(PlainCuda, HasItsMathematics) {
  EXPECT_THAT(probe("mathematics"), ElementsAre(-1, 0, 2, 10, 5, 1, 11, 2, 2, -1, 0x7fffffff, 0x3f800000, 2,
                                                1, 8, 31, 4, 1 << 30, 3, 0x00020406, 16, 16, 12, 4));
}

TEST_P(PlainCuda, CopiesToAndFromSymbols) { EXPECT_THAT(probe("symbols"), ElementsAre(6, 7, 0.25, 9, 42)); }
TEST_P(PlainCuda, TakesBytesEarlyReturnsAndLargeSharedMemory) {
  EXPECT_THAT(probe("bytes"), ElementsAre(39));
}
TEST_P(PlainCuda, LetsAWarpBarrierOrderItsLanes) { EXPECT_THAT(probe("warp steps"), ElementsAre(32)); }
TEST_P(PlainCuda, HasStreamsAndEvents) { EXPECT_THAT(probe("streams"), ElementsAre(42)); }
TEST_P(PlainCuda, AlignsAKernelsFirstSharedArray) { EXPECT_THAT(probe("first array"), ElementsAre(4)); }
TEST_P(PlainCuda, TakesSymbolAddressesAndManagedVariables) {
  EXPECT_THAT(probe("addresses"), ElementsAre(8, 8));
}
TEST_P(PlainCuda, GoesOnAfterALackOfMemory) { EXPECT_THAT(probe("lack of memory"), ElementsAre(2, 4)); }
TEST_P(PlainCuda, SkipsWhatNeedsTooMuchSharedMemory) {
  EXPECT_THAT([&] { probe("much shared memory"); },
              ThrowsMessage<Unavailable>(ContainsRegex("asks for 1048576 bytes of dynamic shared memory")));
}

WAVEBENCH_ON_EACH_DEVICE(PlainCuda);

std::vector<double> probe_on_host(const std::string& name, host::Order order) {
  const auto runtime = host::open({.order = order});
  runtime->make_stream()->native();
  return probes_for(Device::host).at(name)();
}

void expect_fault(const std::string& name, const std::string& pattern) {
  for (const host::Order order : {host::Order::forward, host::Order::reverse, host::Order::shuffled}) {
    EXPECT_THAT([&] { probe_on_host(name, order); }, ThrowsMessage<Error>(ContainsRegex(pattern))) << name;
  }
}

TEST(PlainCudaFaults, AnOverrunNamesItsArrayAndLine) {
  expect_fault("static overrun",
               "^kernel static_overrun, block 0: thread 31 overran __shared__ left at probes.cu:[0-9]+: "
               "it wrote element 32 of 32$");
  expect_fault("cleared too far", "overran global memory at probes.cu");
}

TEST(PlainCudaFaults, KernelsReachOnlyDeviceMemory) {
  for (const char* name : {"far overrun", "host memory", "freed memory"})
    expect_fault(name, "outside device memory");
  expect_fault("device memory on the host", "^host code used global memory at probes.cu");
}

TEST(PlainCudaFaults, HostCodeReachesAVariableOnlyAsASymbol) {
  expect_fault("variable on the host",
               "set_by_host at probes.cu:[0-9]+, which (host code uses too|is on the device)");
  expect_fault("variable as an argument", "cannot launch doubled with the host's address of on_device");
  expect_fault("variable in a memset", "call at probes.cu:[0-9]+ failed: .* on_device is a variable");
  expect_fault("address of a symbol", "not a __device__ or __constant__ variable");
}

TEST(PlainCudaFaults, AReadAmongAtomicsIsSuspected) {
  const auto runtime = host::open();
  runtime->make_stream()->native();
  EXPECT_THAT(probes_for(Device::host).at("read among atomics")(), ElementsAre(1));
  EXPECT_THAT(runtime->take_suspicion(),
              ContainsRegex("thread 1 and thread 0 used element 0 of __shared__ total .* no barrier"));
}

TEST(PlainCudaFaults, LanesDoNotMoveInStep) {
  expect_fault("warp steps without barriers",
               "of __shared__ sums at probes.cu:[0-9]+, which thread .* no barrier");
}

TEST(PlainCudaFaults, BlocksNeedAFence) {
  expect_fault("last block without a fence",
               "kernel last_block<false>, .* read an element that block . writes");
}

TEST(PlainCudaFaults, StreamsNeedAWait) {
  EXPECT_THAT(probe_on_host("streams without a wait", host::Order::forward), ElementsAre(21));
}

TEST(PlainCudaFaults, ThreadsMustMeet) {
  expect_fault("wrong mask", "thread 16 is at the warp shuffle on line [0-9]+, whose mask leaves it out");
  expect_fault("split barrier",
               "divergent barrier: thread 0 is at .*, and thread 32 is at the block barrier");
}

TEST(PlainCudaFaults, ATrapEndsTheLaunch) { expect_fault("trap", "thread 0 called __trap"); }

TEST(PlainCudaFaults, LaunchesKeepToCudasLimits) {
  expect_fault("tall grid", "cannot launch doubled with a grid of 65536 in y: CUDA allows 1 to 65535");
  expect_fault("empty grid", "a grid of 0 in x");
  expect_fault("large block", "1056 threads: a block has up to 1024");
}

TEST(PlainCudaFaults, AFailedCallCannotBeIgnored) {
  expect_fault("failed copy",
               "^a CUDA call at probes.cu:[0-9]+ failed: its destination is not device memory$");
}

}  // namespace
}  // namespace wavebench::gpu
