#include <gtest/gtest.h>

#include "launch/benchmark_binary.h"
#include "system/child_process.h"

namespace wavebench {
namespace {

TEST(ChildProcess, GivesStatusOutputAndTheLastError) {
  const ProcessOutcome outcome =
      run_process({"sh", "-c", "echo \"$0\"; echo a >&2; echo b >&2; exit 3", "$x;"}, 60);
  EXPECT_EQ(outcome.exit_status, 3);
  EXPECT_EQ(outcome.output, "$x;\n");
  EXPECT_EQ(outcome.error_line(), "b");
}

TEST(ChildProcess, PrefersAJobsErrorToItsLaunchers) {
  const auto line_of = [](const std::string& errors) {
    return ProcessOutcome{.output = {}, .errors = errors}.error_line();
  };
  const std::string rule = std::string(74, '-') + "\n";
  const std::string notice = rule + "There are not enough\n\n  slots\n" + rule + '\0';
  EXPECT_EQ(line_of("bench_mpi: no such flag\n" + notice), "bench_mpi: no such flag");
  EXPECT_EQ(line_of("bench_mpi: no such flag\nsrun: error: task 0: Exited\n"), "bench_mpi: no such flag");
  EXPECT_EQ(line_of(notice), "There are not enough slots");
}

TEST(ChildProcess, KeepsMoreOutputThanAPipeHolds) {
  EXPECT_EQ(run_process({"head", "-c", "1000000", "/dev/zero"}, 60).output.size(), 1000000);
}

TEST(ChildProcess, ReportsWhatCannotStart) {
  const ProcessOutcome outcome = run_process({"./no-such-program"}, 60);
  EXPECT_EQ(outcome.exit_status, 127);
  EXPECT_TRUE(outcome.error_line().starts_with("cannot start ./no-such-program"));
}

TEST(ChildProcess, EndsAChildThatChattersAndIgnoresSigterm) {
  EXPECT_TRUE(run_process({"sh", "-c", "trap '' TERM; while echo busy; do sleep 0.05; done"}, 0.2).timed_out);
}

TEST(ChildProcess, ProgressPostponesTheTimeout) {
  EXPECT_EQ(run_process({"sleep", "0.5"}, 0.3, [] { return true; }).exit_status, 0);
}

TEST(BenchmarkBinary, ASharedProcessLosesOnlyTheCasesThatEndIt) {
  const BenchmarkBinary binary{.path = BENCH_FAULTY,
                               .launcher = {"env"},
                               .arguments = {"--benchmark_min_time=1x"},
                               .shares_process = true};
  const auto tiny = [](const std::string& engine) { return "conv/" + engine + "/tiny/f32"; };
  const ResultFile results =
      binary.launch({tiny("direct"), tiny("wrong"), tiny("crash"), tiny("quit"), tiny("sound")});
  EXPECT_TRUE(results.has_time(tiny("direct")));
  EXPECT_TRUE(results.has_time(tiny("sound")));
  ASSERT_EQ(results.failed.size(), 3);
  EXPECT_TRUE(results.failed[0].reason.starts_with("wrong output"));
  EXPECT_EQ(results.failed[1].reason, "crashed with signal 9 (Killed): last words");
  EXPECT_EQ(results.failed[2].reason, "ended with exit status 0");
}

}  // namespace
}  // namespace wavebench
