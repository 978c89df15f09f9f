// The measurements of bench_gpu. Their times are only required to exist.
#include <gmock/gmock.h>

#include <set>

#include "bench/cpu/chosen_shapes.h"
#include "bench/gpu/gpu_cases.h"
#include "bench/gpu/measurements.h"
#include "gpu/kernels/peak.h"
#include "tests/gpu/on_each_device.h"

namespace wavebench::gpu {
namespace {

/// Also makes sure that only the run after arm() can satisfy the check.
Findings findings_of(const std::unique_ptr<Measurement>& measurement) {
  EXPECT_GT(measurement->run(2), 0);
  measurement->arm();
  EXPECT_THROW(measurement->check(), Error);
  EXPECT_GT(measurement->run(1), 0);
  return measurement->check();
}

/// Why ten calls fail, or nothing.
std::string failure_of(Measurement& measurement) {
  try {
    measurement.run(10);
    measurement.check();
    return "";
  } catch (const WrongResult& error) {
    return error.what();
  }
}

struct Launch {
  DeviceSpan<const float> signal;
  Stream& stream;
  std::function<void(Stream&)> work;  ///< Queues the sound kernels.
};

class PlantedFilter : public DeviceFilter<float> {
 public:
  PlantedFilter(const DeviceBank<float>& bank, std::function<void(const Launch&)> fault)
      : DeviceFilter(bank), sound_(plan_filter("gpu-tiered", bank, 1000)), fault_(std::move(fault)) {}

 private:
  void launch(const SignalWindow<float>& signal, const OutputRows<float>& output, Stream& stream) override {
    fault_({signal.samples, stream, [&](Stream& chosen) {
              sound_->enqueue(signal, {0, output.count}, output.values, output.stride, chosen);
            }});
  }

  std::unique_ptr<DeviceFilter<float>> sound_;
  std::function<void(const Launch&)> fault_;
};

class Measurements : public OnEachDevice {
 protected:
  std::unique_ptr<Measurement> kernels(const MaskBank& planned, Cache cache) {
    return measure_kernels(plan_filter("gpu-tiered", DeviceBank<float>(runtime, planned), 1000),
                           workload.bank(), workload, cache, true);
  }

  std::unique_ptr<Measurement> planted(Cache cache, const std::function<void(const Launch&)>& fault) {
    const MaskBank bank = workload.bank();
    return measure_kernels<float>(std::make_unique<PlantedFilter>(DeviceBank<float>(runtime, bank), fault),
                                  bank, workload, cache, true);
  }

  Workload workload = sweep_workload(7, 3).with_samples(1000);
};

TEST_P(Measurements, KernelsReportTheirWork) {
  for (const Cache cache : {Cache::cold, Cache::hot}) {
    const Findings findings = findings_of(kernels(workload.bank(), cache));
    EXPECT_EQ(findings.items, 3000);
    EXPECT_EQ(findings.flops, 2 * 7 * 3000);
    EXPECT_EQ(findings.bytes, 4 * (1000 + 3 * 7 + 3000));
    EXPECT_GT(findings.counters.at("dynamic_shared_bytes"), 0);
    EXPECT_TRUE(findings.labels.contains("kernel/tiered_centres_f32"));
    EXPECT_FALSE(findings.labels.contains("unblocked"));
    EXPECT_LE(findings.counters.at("error_ratio"), 1);
  }
}

TEST_P(Measurements, KernelsRecordTheirFiltersCounters) {
  workload = sweep_workload(70, 3).with_samples(1000);
  const MaskBank bank = workload.bank();
  const Findings findings =
      findings_of(measure_kernels(plan_filter("gpu-fft", DeviceBank<float>(runtime, bank), workload.samples),
                                  bank, workload, Cache::hot, false));
  EXPECT_EQ(findings.counters.at("fft_transforms"), 1 + 3);
}

TEST_P(Measurements, AWrongFilterFailsEvenWithoutATime) {
  const Case item = without_time({"wrong", [&] {
                                    return kernels(random_bank({7, 7, 7}, false, 12345), Cache::hot);
                                  }});
  EXPECT_THAT(failure_of(*item.prepare()), testing::HasSubstr("wrong output"));
}

TEST_P(Measurements, LimitsCountTheirWork) {
  EXPECT_EQ(findings_of(measure_device_write(runtime, 12345)).bytes, 12345);
  const double one_way = findings_of(measure_copy(runtime, Copy::to_device)).bytes;
  EXPECT_GT(one_way, runtime->properties().l2_bytes);
  EXPECT_EQ(findings_of(measure_copy(runtime, Copy::to_host)).bytes, one_way);
  EXPECT_EQ(findings_of(measure_copy(runtime, Copy::within_device)).bytes, 2 * one_way);
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    EXPECT_GE(findings_of(measure_device_fma(runtime, precision)).items, 2 * peak_threads * peak_round_steps);
  }
}

TEST_P(Measurements, BothLayoutsCountTrueTaps) {
  const MaskSpec spec{.recipe = Recipe::table, .scales = parse_scales("1,4")};
  for (const BankLayout layout : {BankLayout::padded, BankLayout::packed}) {
    EXPECT_EQ(findings_of(measure_generation(runtime, spec, Precision::f32, layout)).items, 17 + 65);
  }
}

TEST_P(Measurements, EveryIterationIsQueued) {
  for (const Cache cache : {Cache::cold, Cache::hot}) {
    int calls = 0;
    planted(cache, [&](const Launch& launch) {
      ++calls;
      launch.work(launch.stream);
    })->run(5);
    EXPECT_EQ(calls, 5);
  }
}

TEST_P(Measurements, OneSkippedCallAmongManyFails) {
  int calls = 0;
  const auto measurement = planted(Cache::hot, [&](const Launch& launch) {
    if (++calls != 7) launch.work(launch.stream);
  });
  EXPECT_THAT(failure_of(*measurement), testing::HasSubstr("(call 7 with"));
}

TEST_P(Measurements, AKernelThatWritesItsInputFails) {
  const auto measurement = planted(Cache::cold, [](const Launch& launch) {
    launch.stream.fill(const_cast<float*>(launch.signal.data), 0, launch.signal.size * 4);
    launch.work(launch.stream);
  });
  EXPECT_THAT(failure_of(*measurement), testing::HasSubstr("the input was modified"));
}

TEST_P(Measurements, AnotherStreamMustBeForkedAndJoined) {
  if (!runtime->properties().is_host) GTEST_SKIP() << "a GPU may win the race of so small a kernel";
  const auto event = runtime->make_event();
  const auto failure_with = [&](bool forks, bool joins) {
    return failure_of(*planted(Cache::cold, [&](const Launch& launch) {
      launch.stream.record(*event);
      if (forks) stream->wait(*event);
      launch.work(*stream);
      stream->record(*event);
      if (!forks) stream->synchronize();  // As early as a GPU could run it.
      if (joins) launch.stream.wait(*event);
    }));
  };
  EXPECT_EQ(failure_with(true, true), "");
  EXPECT_THAT(failure_with(true, false), testing::HasSubstr("work went on after the call returned"));
  EXPECT_THAT(failure_with(false, true), testing::HasSubstr("wrong output"));
}

TEST_P(Measurements, WorkDoneElsewhereWhileTheStreamIsHeldFails) {
  int calls = 0;
  const auto measurement = planted(Cache::hot, [&](const Launch& launch) {
    if (++calls == 1) return launch.work(launch.stream);
    launch.work(*stream);
    stream->synchronize();
  });
  EXPECT_THAT(failure_of(*measurement), testing::HasSubstr("(call 2 with"));
}

TEST(GpuCases, SayWhichKernelsRan) {
  CommandLine line("test", "", {"--taps=8,64", "--scales=1,99"});
  const ShapeFlags shapes(line);
  line.parse();
  std::map<std::string, std::set<std::string>> ran;
  for (Case& item : gpu_cases(chosen_shapes(shapes), {})) {
    if (!item.labels.contains("ran")) continue;
    const bool is_sweep = item.name.find("/sweep/") != std::string::npos;
    EXPECT_EQ(is_sweep, item.name.find("/taps:8") != std::string::npos) << item.name;
    ran[item.labels["engine"]].insert(item.labels["ran"]);
  }
  EXPECT_EQ(ran, (decltype(ran){{"gpu-cufft", {"gpu-tiered", "gpu-cufft + gpu-tiered"}},
                                {"gpu-fft", {"gpu-tiered", "gpu-fft + gpu-tiered"}}}));
}

WAVEBENCH_ON_EACH_DEVICE(Measurements);

}  // namespace
}  // namespace wavebench::gpu
