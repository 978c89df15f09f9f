// Clocks and throttling, from a mock NVML.
#include <dlfcn.h>
#include <gmock/gmock.h>

#include "bench/gpu/case_observers.h"
#include "bench/harness/rounds.h"
#include "tests/gpu/timing/mock_nvml.h"

namespace wavebench::gpu {
namespace {

using namespace std::chrono_literals;
using Reasons = std::set<std::string>;

/// The mock's state, as new.
MockGpu& reset_mock(const char* library) {
  return *static_cast<MockGpu*>(dlsym(dlopen(library, RTLD_NOW), "mock_gpu")) = {};
}

/// During call i the GPU is in the state `busy(i)` sets, and during the checks it idles at a low clock.
class MockWork : public CheckedCalls {
 public:
  MockWork(std::chrono::milliseconds interval, std::function<void(MockGpu&, std::int64_t)> busy)
      : busy_(std::move(busy)) {
    add_observer(std::make_unique<ClockObserver>(NvmlClocks(mock_bus_id, MOCK_NVML), interval));
    run(1);
  }

  Findings round(std::int64_t iterations) {
    time_round(*this, iterations);
    return check();
  }

  MockGpu& gpu = reset_mock(MOCK_NVML);

 private:
  void renew(const Call& /*call*/) override {}
  double call() override {
    busy_(gpu, current().index);
    return 1;
  }
  Findings check_all() override {
    gpu.sm_mhz = 200;
    gpu.reasons = 0x1;
    return {};
  }

  std::function<void(MockGpu&, std::int64_t)> busy_;
};

TEST(Clocks, OnlyReasonsThatSlowABusyGpuAreThrottling) {
  for (const char* library : {MOCK_NVML, MOCK_OLD_NVML}) {
    MockGpu& gpu = reset_mock(library);
    const NvmlClocks clocks(mock_bus_id, library);
    const auto reasons_for = [&](unsigned long long bits) {
      gpu.reasons = bits;
      return clocks.read().throttling;
    };
    EXPECT_EQ(reasons_for(0x1 | 0x2 | 0x100), Reasons{});
    EXPECT_EQ(reasons_for(0x4), Reasons{"power cap"});
    EXPECT_EQ(reasons_for(0x10), Reasons{"sync boost"});
    EXPECT_EQ(reasons_for(0x20), Reasons{"temperature"});
    EXPECT_EQ(reasons_for(0x8 | 0x40 | 0x80), (Reasons{"hardware slowdown", "temperature", "power brake"}));
  }
}

TEST(Clocks, ARoundHasTheMeanOfItsOwnCalls) {
  MockWork work(0ms, [](MockGpu& gpu, std::int64_t call) {
    gpu.sm_mhz = call == 2 ? 1100 : 1500;
    gpu.reasons = call == 0 ? 0x20 : (call == 2 ? 0x4 : 0);
  });
  const Findings first = work.round(4);
  EXPECT_EQ(first.counters.at("sm_clock_mhz"), 1400);
  EXPECT_EQ(first.counters.at("memory_clock_mhz"), 900);
  EXPECT_EQ(first.counters.at("throttled_share"), 0.25);
  EXPECT_EQ(first.labels.at("throttled"), "power cap");

  const Findings second = work.round(4);
  EXPECT_EQ(second.counters.at("sm_clock_mhz"), 1500);
  EXPECT_EQ(second.counters.at("throttled_share"), 0);
  EXPECT_FALSE(second.labels.contains("throttled"));
}

TEST(Clocks, QuickCallsShareAReadingButEachRoundHasOne) {
  MockWork work(1h, [](MockGpu& gpu, std::int64_t) { gpu.sm_mhz = 1500; });
  work.gpu.readings = 0;
  EXPECT_EQ(work.round(50).counters.at("sm_clock_mhz"), 1500);
  EXPECT_EQ(work.round(50).counters.at("sm_clock_mhz"), 1500);
  EXPECT_EQ(work.gpu.readings, 2);
}

TEST(Clocks, WhatTheGpuDoesNotReportIsLeftOut) {
  constexpr int not_supported = 3;
  MockWork work(0ms, [](MockGpu& gpu, std::int64_t) { gpu.reasons = 0x4; });
  work.gpu.reasons_status = not_supported;
  const Findings clocks_only = work.round(2);
  EXPECT_TRUE(clocks_only.counters.contains("sm_clock_mhz"));
  EXPECT_FALSE(clocks_only.counters.contains("throttled_share") || clocks_only.labels.contains("throttled"));
  work.gpu.clock_status = not_supported;
  EXPECT_FALSE(work.round(2).counters.contains("sm_clock_mhz"));
}

TEST(Clocks, TheirAbsenceHasAReason) {
  const auto expect_reason = [](const char* bus_id, const char* library, const char* reason) {
    EXPECT_THAT([&] { return NvmlClocks(bus_id, library); },
                testing::ThrowsMessage<Unavailable>(testing::StrEq(reason)));
  };
  MockGpu& gpu = reset_mock(MOCK_NVML);
  expect_reason(mock_bus_id, "libabsent.so.1", "cannot load libabsent.so.1");
  expect_reason(mock_bus_id, "libm.so.6", "the NVML that was found has no nvmlInit_v2");
  expect_reason("0000:01:00.0", MOCK_NVML, "NVML cannot find the GPU at 0000:01:00.0: Not Found");
  gpu.start_status = 9;
  expect_reason(mock_bus_id, MOCK_NVML, "NVML cannot start: Driver Not Loaded");
}

}  // namespace
}  // namespace wavebench::gpu
