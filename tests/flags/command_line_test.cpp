#include "flags/command_line.h"

#include "engines/engines.h"
#include "flags/mask_flags.h"
#include "tests/cli/process.h"

namespace wavebench {
namespace {

TEST(CommandLine, PassesUnknownFlagsThroughInOrder) {
  CommandLine line("bench", "", {"--benchmark_filter=a b", "--samples", "1e3", "--scales=3/2", "--v=1"});
  std::int64_t samples = 0;
  line.option("--samples", "N", samples, "");
  const MaskFlags masks(line);
  EXPECT_EQ(line.parse_known(), (Arguments{"--benchmark_filter=a b", "--v=1"}));
  EXPECT_EQ(samples, 1000);
  EXPECT_EQ(masks.arguments(), Arguments{"--scales=3/2"});
  EXPECT_TRUE(line.given("--scales"));
  EXPECT_FALSE(line.given("--wavelet"));
}

TEST(CommandLine, CollectsListsAndKeepsTheLastOfAnythingElse) {
  CommandLine line("report", "", {"a,b", "--out", "x", "c", "--strict", "--out=[y]", "--", "-d"});
  Arguments files;
  std::string out;
  bool strict = false;
  line.option("FILES", "FILE", files, "");
  line.option("--out", "FILE", out, "");
  line.flag("--strict", strict, "");
  line.parse();
  EXPECT_EQ(files, (Arguments{"a,b", "c", "-d"}));
  EXPECT_EQ(out, "[y]");
  EXPECT_TRUE(strict);
}

TEST(Command, HelpGoesToStandardOutput) {
  const Outcome general = run_wavebench({"--help"});
  EXPECT_EQ(general.status, 0);
  EXPECT_NE(general.out.find("transform"), std::string::npos);
  const Outcome transform = run_wavebench({"help", "transform"});
  EXPECT_EQ(transform.status, 0);
  EXPECT_NE(transform.out.find("--scales LIST"), std::string::npos);
  EXPECT_EQ(transform.err, "");
}

TEST(Command, BadUsageIsOneLine) {
  EXPECT_TRUE(is_refusal(run_wavebench({}), "no command"));
  EXPECT_TRUE(is_refusal(run_wavebench({"trans\nform"}), "unknown command"));
  EXPECT_TRUE(is_refusal(run_wavebench({"info", "extra"}), "unexpected argument 'extra'"));
  EXPECT_TRUE(is_refusal(run_wavebench({"transform", "in.csv"}), "--out is required"));
  EXPECT_TRUE(is_refusal(run_wavebench({"transform", "in.csv", "--out"}), "--out needs a value"));
  EXPECT_TRUE(
      is_refusal(run_wavebench({"transform", "in.csv", "--output", "x"}), "unknown option '--output'"));
}

TEST(Command, InfoListsEveryEngine) {
  const Outcome info = run_wavebench({"info"});
  EXPECT_EQ(info.status, 0) << info.err;
  for (const EngineInfo& engine : all_engines()) {
    EXPECT_NE(info.out.find("  " + engine.name + " "), std::string::npos) << info.out;
  }
}

}  // namespace
}  // namespace wavebench
