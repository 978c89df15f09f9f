#include <sys/stat.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <thread>

#include "tests/cli/process.h"
#include "tests/io/whole_npy.h"

namespace wavebench {
namespace {

using Values = std::vector<double>;
using Shape = std::vector<std::int64_t>;

const std::string nino3 = "examples/nino3.csv";

/// Each test starts with an older output file.
class Transform : public testing::Test {
 protected:
  Outcome run(const std::string& input, Arguments flags, const std::string& text = "") const {
    flags.insert(flags.begin(), {"transform", input, "--out", out});
    return run_wavebench(flags, text);
  }

  NpyArray result(const std::string& input, const Arguments& flags, const std::string& text = "") const {
    const Outcome outcome = run(input, flags, text);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_npy(out);
  }

  void expect_nothing_changed() const {
    EXPECT_EQ(outputs.names(), Arguments{"out.npy"});
    EXPECT_EQ(outputs.read("out.npy"), "older");
  }

  void expect_refusal(const Outcome& outcome, const std::string& cause) const {
    EXPECT_TRUE(is_refusal(outcome, cause));
    expect_nothing_changed();
  }

  ScratchFolder inputs;
  ScratchFolder outputs;
  std::string out = outputs.write("out.npy", "older");
};

void expect_row(const NpyArray& actual, std::size_t row, const NpyArray& golden, std::size_t golden_row,
                double tolerance) {
  ASSERT_EQ(actual.shape[1], golden.shape[1]);
  ASSERT_EQ(actual.is_complex, golden.is_complex);
  const std::size_t size = golden.values.size() / static_cast<std::size_t>(golden.shape[0]);
  double largest = 0;
  for (std::size_t i = 0; i < size; ++i)
    largest = std::max(largest, std::abs(golden.values[golden_row * size + i]));
  for (std::size_t i = 0; i < size; ++i) {
    ASSERT_NEAR(actual.values[row * size + i], golden.values[golden_row * size + i], tolerance * largest)
        << i;
  }
}

TEST_F(Transform, TheDefaultsGivePyWaveletsNumbers) {
  const Outcome outcome = run_wavebench({"transform", nino3, "--scales", "1:128", "--out", out});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const NpyArray array = read_npy(out);
  ASSERT_EQ(array.shape, (Shape{128, 800}));
  expect_row(array, 6, read_npy("tests/data/golden/pywt-morl.npy"), 1, 1e-10);
}

TEST_F(Transform, WritesComplexRowsInBothPrecisions) {
  const NpyArray golden = read_npy("tests/data/golden/exact-cmor2.0-1.0.npy");
  for (const std::string precision : {"f32", "f64"}) {
    const NpyArray array = result(nino3, {"--masks", "exact", "--wavelet", "cmor2.0-1.0", "--scales",
                                          "40.25,3/2", "--precision", precision});
    EXPECT_NE(outputs.read("out.npy").find(precision == "f32" ? "c8'" : "c16'"), std::string::npos);
    expect_row(array, 0, golden, 2, precision == "f32" ? 1e-4 : 1e-10);
    expect_row(array, 1, golden, 0, precision == "f32" ? 1e-4 : 1e-10);
  }
}

TEST_F(Transform, AppliesAMaskFileToAFilledAndOversampledSignal) {
  const Arguments flags{"--mask-file",  inputs.write("masks.json", "[[1], [1, 10, 100]]"),
                        "--engine",     "direct",
                        "--oversample", "2",
                        "--fill",       "linear",
                        "--column",     "B"};
  EXPECT_EQ(result("-", flags, "a;b\n9;1\n3;\n5;3\n").values,
            (Values{1, 0, 2, 0, 3, 0, 10, 102, 20, 203, 30, 300}));
}

TEST_F(Transform, EachMaskFlagChangesTheResult) {
  const Arguments exact{"--scales", "4", "--masks", "exact", "--dither", "0.01"};
  const Values plain = result(nino3, exact).values;
  for (const char* flag : {"--norm=sqrt", "--extent=2", "--jitter=0.2", "--dither=0.1", "--seed=1"}) {
    Arguments flags = exact;
    flags.emplace_back(flag);
    EXPECT_NE(result(nino3, flags).values, plain) << flag;
  }
  EXPECT_NE(result(nino3, {"--scales=4", "--table-bits=10"}).values, result(nino3, {"--scales=4"}).values);
}

TEST_F(Transform, OneSampleGivesOneColumn) { EXPECT_EQ(result("-", {}, "5\n").shape, (Shape{128, 1})); }

TEST_F(Transform, WritesTheSameBytesToStandardOutput) {
  result(nino3, {"--scales", "2,3"});
  for (const char* name : {"-", "/dev/stdout"}) {
    EXPECT_EQ(run(nino3, {"--scales", "2,3", "--out", name}).out, outputs.read("out.npy")) << name;
  }
}

TEST_F(Transform, RefusesABadSignal) {
  expect_refusal(run("-", {}, ""), "the signal is empty");
  expect_refusal(run("-", {}, "1\nnan\n"), "line 2");
  expect_refusal(run("-", {}, "1\n2\n-inf\n"), "line 3");
  expect_refusal(run("tests/data/inputs/gap.csv", {}), "line 22");
  expect_refusal(run("-", {"--precision", "f32"}, "1e300\n"), "too large for f32");
  expect_refusal(run(inputs.path("absent.csv"), {}), "no such file");
  expect_refusal(run("examples", {}), "is a directory");
}

TEST_F(Transform, RefusesBadFlags) {
  const std::pair<Arguments, const char*> cases[] = {
      {{"--scales", "0"}, "scale 0"},
      {{"--scales", "-1"}, "scale -1"},
      {{"--scales", "-4:4"}, "scale -4"},
      {{"--scales", "nan"}, "scale nan"},
      {{"--scales", "1e15"}, "too large"},
      {{"--scales", "1e-9"}, "too small"},
      {{"--scales", "1:1e12"}, "too many"},
      {{"--scales", ""}, "--scales needs a value"},
      {{"--wavelet", "db4"}, "'db4'"},
      {{"--engine", "fast"}, "unknown engine 'fast'"},
      {{"--variant", "z80"}, "no variant 'z80'"},
      {{"--precision", "f16"}, "'f16'"},
      {{"--threads", "1.5"}, "whole number"},
      {{"--threads", "-1"}, "-1 threads"},
      {{"--seed", "-1"}, "out of range"},
      {{"--oversample", "0"}, "--oversample"},
      {{"--hop", "0"}, "--hop must be 1 or more"},
      {{"--fs", "0"}, "--fs needs"},
      {{"--fs", "44.1k"}, "--fs needs"},
      {{"--fs", "1/0"}, "--fs needs"},
      {{"--freqs", "1:2:3"}, "give --fs"},
      {{"--freqs", "1:2"}, "LOW:HIGH:COUNT"},
      {{"--freqs", "0:2:3"}, "above zero"},
      {{"--freqs", "1:2:2.5"}, "whole number"},
      {{"--freqs", "1:2:3", "--scales", "3"}, "one or the other"},
      {{"--freqs", "1:2:3", "--mask-file", "masks.json"}, "--freqs does not apply"},
      {{"--freqs", "1e-9:2:3", "--fs", "100"}, "with --freqs at a sample rate of 100 Hz"},
      {{"--freqs", "4,,8"}, "a list such as 4,8,12"},
      {{"--freqs", "lin:4"}, "lin:LOW:HIGH:COUNT"},
      {{"--freqs", "1:2:1048576,3"}, "too many"},
      {{"--time-unit", "year"}, "needs --fs"},
      {{"--db"}, "give --png"},
      {{"--png", outputs.path("x.png"), "--colour-range", "5:1"}, "LOW below HIGH"},
      {{"--png", outputs.path("x.png"), "--colour-range", "5"}, "needs LOW:HIGH"},
      {{"--png", outputs.path("x.png"), "--colour-range", "-80:-20"}, "give --db"},
      {{"--png", outputs.path("no/x.png")}, "there is no folder"},
      {{"--png", outputs.path("x.jpg")}, "writes PNG"},
      {{"--png", outputs.path("x"), "--out", outputs.path("./x")}, "both name"},
      {{"--out", ""}, "--out is required, unless --png"},
      {{"--mask-file", "masks.json", "--scales", "3"}, "--scales does not apply"}};
  for (const auto& [flags, cause] : cases) expect_refusal(run(nino3, flags), cause);
}

TEST_F(Transform, RefusesAnUnwritableOutputBeforeReadingTheSignal) {
  const std::string absent = inputs.path("absent.csv");
  expect_refusal(run(absent, {"--out", outputs.path("no/out.npy")}), "there is no folder");
  expect_refusal(run(absent, {"--out", outputs.path("")}), "is a directory");
  expect_refusal(run(absent, {"--out", out + "/x.npy"}), "not a directory");
  expect_refusal(run(absent, {"--out", outputs.path("out.csv")}), "writes NPY");
  expect_refusal(run(out, {}), "also an input");
  expect_refusal(run(nino3, {"--mask-file", inputs.write("a.json", "[1]"), "--out", inputs.path("a")}),
                 "also an input");
}

TEST_F(Transform, RefusesAResultThatOverflows) {
  const Arguments flags{"--mask-file", inputs.write("masks.json", "[[1e30]]"), "--precision", "f32"};
  expect_refusal(run("-", flags, "1e30\n"), "overflows f32");
}

TEST_F(Transform, AFailedWriteLeavesTheOlderFile) {
  const std::string limited = "trap '' XFSZ; ulimit -f 16; exec \"$@\"";
  expect_refusal(
      Process({"sh", "-c", limited, "sh", wavebench_path(), "transform", nino3, "--out", out}).wait(),
      "cannot write");
}

TEST_F(Transform, AnInterruptionLeavesTheOlderFile) {
  const std::string silent = inputs.path("pipe");
  ASSERT_EQ(mkfifo(silent.c_str(), 0600), 0);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    Process process({wavebench_path(), "transform", silent, "--out", out, "--png", outputs.path("out.png")});
    for (int tries = 0; outputs.names().size() < 4; ++tries) {
      ASSERT_LT(tries, 12000) << "the output was never opened";
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    process.send(signal);
    EXPECT_EQ(process.wait().status, 128 + signal);
    expect_nothing_changed();
  }
}

TEST_F(Transform, MemoryDoesNotGrowWithTheOutput) {
  const auto peak_kib = [&](const char* oversample) {
    const Outcome outcome = run(nino3, {"--masks", "exact", "--extent", "0.001", "--oversample", oversample,
                                        "--out", "/dev/null", "--png", outputs.path("out.png")});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.peak_kib;
  };
  // The outputs are 82 MB and 328 MB.
  EXPECT_LT(peak_kib("400") - peak_kib("100"), 64 * 1024);
}

}  // namespace
}  // namespace wavebench
