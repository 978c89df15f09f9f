#include "engines/engines.h"
#include "tests/cli/process.h"

namespace wavebench {
namespace {

TEST(Command, HelpGoesToStandardOutput) {
  const Outcome general = run_wavebench({"--help"});
  EXPECT_EQ(general.status, 0);
  EXPECT_NE(general.out.find("transform"), std::string::npos);
  const Outcome transform = run_wavebench({"help", "transform"});
  EXPECT_EQ(transform.status, 0);
  EXPECT_NE(transform.out.find("--scales LIST"), std::string::npos);
  EXPECT_NE(transform.out.find("[default: 1:128]"), std::string::npos);
  EXPECT_EQ(transform.err, "");
}

TEST(Command, BadUsageIsOneLine) {
  EXPECT_TRUE(is_refusal(run_wavebench({}), "no command"));
  EXPECT_TRUE(is_refusal(run_wavebench({"trans\nform"}), "unknown command"));
  EXPECT_TRUE(is_refusal(run_wavebench({"info", "extra"}), "unexpected argument 'extra'"));
  EXPECT_TRUE(is_refusal(run_wavebench({"transform", "in.csv"}), "--out is required"));
  EXPECT_TRUE(is_refusal(run_wavebench({"transform", "in.csv", "--out"}), "--out needs a value"));
  EXPECT_TRUE(
      is_refusal(run_wavebench({"transform", "in.csv", "--outfile", "x"}), "unknown option '--outfile'"));
}

TEST(Command, InfoListsEveryEngine) {
  const Outcome info = run_wavebench({"info"});
  EXPECT_EQ(info.status, 0) << info.err;
  for (const EngineInfo& engine : all_engines()) {
    EXPECT_NE(info.out.find("  " + engine.name + " "), std::string::npos) << info.out;
  }
}

TEST(Command, EachReaderOfASignalTakesAnEncoding) {
  const std::string signal = "examples/nino3.csv";
  for (Arguments arguments : {Arguments{"transform", signal, "--out", "/dev/null"},
                              {"validate", "--against", "tests/data/inputs/big-endian.npy", signal},
                              {"run", "--input", signal, "--out", "/dev/null"}}) {
    arguments.emplace_back("--encoding=klingon");
    EXPECT_TRUE(is_refusal(run_wavebench(arguments), "unknown encoding 'klingon'")) << arguments[0];
  }
}

}  // namespace
}  // namespace wavebench
