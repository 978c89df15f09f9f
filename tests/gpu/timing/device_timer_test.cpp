// The hold that keeps launch latency out of event times, and what a profiler is shown of a call.
#include "bench/gpu/device_timer.h"

#include <gmock/gmock.h>

#include "bench/harness/profile_run.h"
#include "bench/harness/rounds.h"
#include "system/exit_status.h"
#include "tests/gpu/on_each_device.h"

namespace wavebench::gpu {
namespace {

using testing::ElementsAre;

/// The input of call i is the byte i, and its work is to copy that. `also` runs inside the timed work.
class ByteCopy : public CheckedCalls {
 public:
  explicit ByteCopy(const std::shared_ptr<Runtime>& runtime)
      : input(runtime, 1),
        output(runtime, 1),
        timer(add_observer(std::make_unique<DeviceTimer>(
            runtime, Cache::cold,
            UntimedWork{[this] { queue_input(); }, [this] { steps.emplace_back("evidence"); }}))) {}

  bool has_held() {
    return std::ranges::count(timer.stream().noted_kernels(), hold_kernel_name, &KernelUse::name) > 0;
  }

  DeviceBuffer<unsigned char> input;
  DeviceBuffer<unsigned char> output;
  DeviceTimer& timer;
  std::function<void(std::int64_t call)> also = [](std::int64_t) {};
  std::vector<std::string> steps;
  std::vector<std::int64_t> checked;

 private:
  unsigned char byte() const { return static_cast<unsigned char>(current().index); }
  void renew(const Call& /*call*/) override {}

  void queue_input() {
    steps.emplace_back(has_held() ? "held input" : "input");
    timer.stream().fill(input.data(), byte(), 1);
  }

  /// Its made-up time shows which calls were counted.
  double call() override {
    timer.time([&] {
      steps.emplace_back("work");
      timer.stream().copy(output.data(), input.data(), 1, Copy::within_device);
      also(current().index);
    });
    return static_cast<double>(1 << current().index);
  }

  Findings check_all() override {
    checked.push_back(current().index);
    if (download(output, timer.stream()).front() != byte()) throw WrongResult("wrong byte");
    return {};
  }
};

class Timer : public OnEachDevice {};

TEST_P(Timer, EveryCallButTheFirstIsHeldBeforeItsInput) {
  ByteCopy copy(runtime);
  copy.run(1);
  EXPECT_EQ(time_round(copy, 2).seconds, 2 + 4);
  EXPECT_THAT(copy.steps, ElementsAre("input", "work", "evidence", "held input", "work", "evidence",
                                      "held input", "work", "evidence"));
  EXPECT_THAT(copy.check().labels, ElementsAre(testing::Key("seed")));
}

TEST_P(Timer, ACallThatWaitsIsCheckedAndReplacedAndLaterOnesAreNotHeld) {
  // With one iteration, the call that is replaced is the armed one.
  for (const int iterations : {1, 3}) {
    ByteCopy copy(runtime);
    copy.also = [&](std::int64_t) { copy.timer.stream().synchronize(); };
    copy.run(1);
    EXPECT_EQ(time_round(copy, iterations).seconds, iterations == 1 ? 4 : 4 + 8 + 16);
    EXPECT_EQ(std::ssize(copy.checked), 2 + iterations);
    const Findings findings = copy.check();
    EXPECT_EQ(findings.labels.at("unblocked"), "true");
    EXPECT_EQ(findings.counters.at("checked_calls"), iterations);
  }
}

TEST_P(Timer, WaitingInTheFirstCallAloneCostsNothing) {
  ByteCopy copy(runtime);
  copy.also = [&](std::int64_t call) {
    if (call == 0) copy.timer.stream().synchronize();
  };
  EXPECT_EQ(copy.run(3), 1 + 2 + 4);
  EXPECT_FALSE(copy.check().labels.contains("unblocked"));
}

TEST_P(Timer, ADiscardedCallMustStillBeRight) {
  ByteCopy copy(runtime);
  copy.also = [&](std::int64_t call) {
    if (call != 1) return;
    copy.timer.stream().fill(copy.output.data(), 99, 1);
    copy.timer.stream().synchronize();
  };
  EXPECT_THAT([&] { copy.run(3); }, testing::ThrowsMessage<WrongResult>(testing::HasSubstr("(call 2 with")));
}

TEST_P(Timer, AnExceptionReleasesTheHold) {
  ByteCopy copy(runtime);
  copy.run(1);
  copy.also = [](std::int64_t) { throw Error("planted"); };
  EXPECT_THROW(copy.run(1), Error);
  copy.timer.stream().synchronize();
  copy.timer.after_call();
  EXPECT_FALSE(copy.timer.discards_call()) << "the hold expired";
}

TEST_P(Timer, AProfileShowsOnlyTheWorkOfOneCallAndChecksIt) {
  struct Profiler : CallObserver {
    Profiler(ByteCopy& watched, std::vector<std::string>& steps) : copy(watched), seen(steps) {}
    void before_call(const Call& /*call*/) override { copy.steps.clear(); }
    void after_call() override {
      seen.insert(seen.end(), copy.steps.begin(), copy.steps.end());
      EXPECT_FALSE(copy.has_held());
    }
    ByteCopy& copy;
    std::vector<std::string>& seen;
  };
  for (const bool is_right : {true, false}) {
    std::vector<std::string> seen;
    const auto prepare = [&] {
      auto copy = std::make_unique<ByteCopy>(runtime);
      copy->add_observer(std::make_unique<Profiler>(*copy, seen));
      if (!is_right)
        copy->also = [&made = *copy](std::int64_t) { made.timer.stream().fill(made.output.data(), 99, 1); };
      return copy;
    };
    EXPECT_EQ(profile_only_case({{"copy", prepare}}, "test"), is_right ? exit_ok : exit_failed);
    EXPECT_THAT(seen, ElementsAre("work"));
  }
}

WAVEBENCH_ON_EACH_DEVICE(Timer);

}  // namespace
}  // namespace wavebench::gpu
